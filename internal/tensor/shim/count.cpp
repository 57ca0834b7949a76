// Counts the operations that a thread asks of libtorch, through the hook that its profiler uses.
#include "shim.h"

#include <ATen/core/function_schema.h>
#include <ATen/record_function.h>

namespace {

thread_local int64_t operations;
thread_local const at::RecordFunction *counted; // while it runs: what it calls in turn differs by device

// An operation that may return a view launches nothing itself, nor does a label without a schema. If it has to copy, it
// calls one that is counted.
bool launches(const at::RecordFunction &call) {
  const auto schema = call.operator_schema();
  const at::AliasInfo *alias = schema && !schema->returns().empty() ? schema->returns()[0].alias_info() : nullptr;
  return schema && (!alias || alias->isWrite());
}

std::unique_ptr<at::ObserverContext> enter(const at::RecordFunction &call) {
  if (!counted && launches(call)) {
    counted = &call;
    operations++;
  }
  return nullptr;
}

void leave(const at::RecordFunction &call, at::ObserverContext *) {
  if (counted == &call) {
    counted = nullptr;
  }
}

} // namespace

uint64_t shim_start_counting() {
  operations = 0;
  return at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave).scopes({at::RecordScope::FUNCTION}));
}

int64_t shim_stop_counting(uint64_t counter) {
  at::removeCallback(counter);
  return operations;
}
