// A team of threads that stays fast on a busy machine.
//
// OpenMP ends each operation at a barrier that all its threads must reach, so one that the system has set aside holds
// up the rest. Here the leader starts at once, helpers join if they happen to be running, and the leader waits only
// for the tasks that they have begun.
#pragma once
#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

class Team {
public:
  // led_by_this_thread is null unless shim_lead_team has made a team.
  static Team *led_by_this_thread();

  explicit Team(int size);
  ~Team();

  int size() const { return helpers.size() + 1; }

  // run calls work(0), while helper i calls work(i) if it comes in time. So work(0) must do all that the others leave.
  void run(const std::function<void(int)> &work);

private:
  void help(int member), attempt(int member), dismiss();
  bool join();

  // The flags of `present`, whose lower bits count the helpers that are at work.
  static constexpr int open = 1 << 30, leader_asleep = 1 << 29;

  alignas(64) std::atomic<int> round{0}; // counts the calls of run
  std::atomic<int> sleepers{0};
  std::atomic<bool> dismissed{false};
  alignas(64) std::atomic<int> present{0};
  const std::function<void(int)> *work = nullptr;
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  std::vector<std::thread> helpers;
};
