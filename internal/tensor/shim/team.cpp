#include "team.h"
#include "shim.h"

#include <chrono>
#include <climits>
#include <cstring>
#include <linux/futex.h>
#include <memory>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace {

// A thread waits awake for about as long as a task lasts, or as most gaps between operations do, since waking is slow.
// Any longer would spend a container's quota on nothing.
constexpr std::chrono::microseconds for_a_task{300}, for_an_operation{1000};

// within tells whether a condition comes true in time.
template <typename Condition> bool within(std::chrono::microseconds patience, Condition condition) {
  for (const auto end = std::chrono::steady_clock::now() + patience; !condition();) {
    if (std::chrono::steady_clock::now() > end) {
      return false;
    }
  }
  return true;
}

// These use the system's futex, since a condition variable has a lock, which a thread may hold when it is set aside.
void sleep_while(std::atomic<int> &word, int value) { syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr); }
void wake(std::atomic<int> &word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX); }

thread_local std::unique_ptr<Team> led;

} // namespace

Team *Team::led_by_this_thread() { return led.get(); }

Team::Team(int size) {
  try {
    for (int member = 1; member < size; member++) {
      helpers.emplace_back(&Team::help, this, member); // It inherits this thread's treatment of denormals.
    }
  } catch (...) {
    dismiss();
    throw;
  }
}

Team::~Team() { dismiss(); }

void Team::dismiss() {
  dismissed = true, round++;
  wake(round);
  for (auto &helper : helpers) {
    helper.join();
  }
}

void Team::run(const std::function<void(int)> &next) {
  work = &next, present = open, round++;
  if (sleepers > 0) {
    wake(round);
  }
  attempt(0);
  present -= open;
  if (!within(for_a_task, [&] { return present == 0; })) {
    for (int now = present += leader_asleep; now != leader_asleep; now = present) {
      sleep_while(present, now);
    }
  }
  if (failed.exchange(false)) {
    std::rethrow_exception(std::exchange(failure, nullptr));
  }
}

void Team::help(int member) {
  for (int seen = 0;;) {
    // A helper offers its core to others between operations, where nobody waits for it, before the system takes the
    // core in the middle of a task.
    if (!within(for_an_operation, [&] { return sched_yield(), round != seen; })) {
      sleepers++;
      sleep_while(round, seen);
      sleepers--;
    }
    seen = round;
    if (dismissed) {
      return;
    }
    if (join()) {
      attempt(member);
      if (--present == leader_asleep) {
        wake(present);
      }
    }
  }
}

bool Team::join() {
  int now = present;
  while (now & open && !present.compare_exchange_weak(now, now + 1)) {
  }
  return now & open;
}

// attempt keeps the first exception for the leader.
void Team::attempt(int member) {
  try {
    (*work)(member);
  } catch (...) {
    if (!failed.exchange(true)) {
      failure = std::current_exception();
    }
  }
}

char *shim_lead_team(int size) {
  try {
    led = size > 0 ? std::make_unique<Team>(size) : nullptr;
    return nullptr;
  } catch (const std::exception &e) {
    return strdup(e.what());
  }
}
