// A table and the threads that share it.
//
// A search runs in the background, and its owner collects reports. So compiled code never calls
// into Python, and the waiting thread is free to take Ctrl-C.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/native/search/worker.h"

namespace tabiya {

class Engine {
  public:
    struct Progress {
        std::vector<Report> iterations;  // Finished since the last look.
        std::optional<Report> result;    // Set once the search is over.
    };

    Engine(std::size_t hash_megabytes, int threads);
    ~Engine() { finish(); }

    // Starts a search, after ending any that is still running.
    void start(Job job, bool report_iterations);

    // Gives a running search its bonuses, from its next iteration on. Only the first ones count.
    void favour(std::vector<Bonus> bonuses);

    // Waits until there is something to report, but no longer than `seconds`.
    Progress wait(double seconds);

    // Asks the running search to end. Safe from any thread; the next search is not affected.
    void stop() { shared_.stop = true; }

    // Ends the running search and waits for its threads.
    void finish();

    // Forgets all that earlier searches learned.
    void clear();

  private:
    void lead(bool report_iterations);

    Shared shared_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::thread leader_;

    std::mutex mutex_;  // Guards `progress_`.
    std::condition_variable has_news_;
    Progress progress_;
};

}  // namespace tabiya
