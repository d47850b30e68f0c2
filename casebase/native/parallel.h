// Shares a loop between the processor's cores.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace tabiya::casebase {

// Calls `work(i)` for each i below `count`, and passes on any exception.
template <typename Work>
void parallel_for(std::size_t count, const Work& work) {
    constexpr std::size_t kShare = 64;
    std::atomic<std::size_t> next{0};
    const auto drain = [&] {
        for (std::size_t first; (first = next.fetch_add(kShare)) < count;) {
            for (std::size_t i = first; i < std::min(first + kShare, count); ++i) work(i);
        }
    };
    static const std::size_t cores = std::thread::hardware_concurrency();
    const std::size_t threads = std::min(cores, count / kShare);
    std::vector<std::future<void>> helpers;
    for (std::size_t i = 1; i < threads; ++i)
        helpers.push_back(std::async(std::launch::async, drain));
    drain();
    for (auto& helper : helpers) helper.get();
}

}  // namespace tabiya::casebase
