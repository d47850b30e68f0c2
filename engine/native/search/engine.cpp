#include "engine/native/search/engine.h"

#include <system_error>
#include <utility>

namespace tabiya {

Engine::Engine(std::size_t hash_megabytes, int threads) : shared_(hash_megabytes) {
    for (int index = 0; index < threads; ++index)
        workers_.push_back(std::make_unique<Worker>(shared_, index == 0));
}

void Engine::start(Job job, bool report_iterations) {
    finish();
    progress_ = {};
    shared_.begin(std::move(job));
    leader_ = std::thread(&Engine::lead, this, report_iterations);
}

void Engine::favour(std::vector<Bonus> bonuses) {
    if (shared_.has_bonuses) return;
    shared_.job.bonuses = std::move(bonuses);
    shared_.has_bonuses = true;
}

Engine::Progress Engine::wait(double seconds) {
    std::unique_lock lock(mutex_);
    has_news_.wait_for(lock, std::chrono::duration<double>(seconds),
                       [&] { return progress_.result || !progress_.iterations.empty(); });
    return std::exchange(progress_, {});
}

void Engine::finish() {
    stop();
    if (leader_.joinable()) leader_.join();
}

void Engine::clear() {
    finish();
    shared_.table.clear();
    for (const auto& worker : workers_) worker->forget();
}

// "Lazy" parallel search: all threads search the same root, and help each other only through the
// table. Their histories differ, so they soon work on different parts of the tree.
void Engine::lead(bool report_iterations) {
    std::vector<Report> reports(workers_.size());
    std::vector<std::thread> helpers;
    try {
        for (std::size_t index = 1; index < workers_.size(); ++index)
            helpers.emplace_back([&, index] { reports[index] = workers_[index]->run({}); });
    } catch (const std::system_error&) {
        // The system has no more threads to give. Those that started are enough for an answer.
    }

    const Worker::Listener listener = [&](const Report& report) {
        const std::lock_guard lock(mutex_);
        progress_.iterations.push_back(report);
        has_news_.notify_one();
    };
    reports[0] = workers_[0]->run(report_iterations ? listener : nullptr);
    stop();
    for (std::thread& helper : helpers) helper.join();

    // A helper's answer is taken if it saw further and found no less.
    Report* best = &reports[0];
    for (Report& report : reports)
        if (report.depth > best->depth && report.merit >= best->merit) best = &report;
    best->nodes = shared_.nodes;
    best->seconds = shared_.seconds();

    const std::lock_guard lock(mutex_);
    progress_.result = std::move(*best);
    has_news_.notify_one();
}

}  // namespace tabiya
