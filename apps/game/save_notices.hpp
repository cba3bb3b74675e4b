#pragma once

#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <karst/events.hpp>

namespace karst::game {

/// What the operator must hear of a save besides its events: what became of its files, and the
/// command that brings kept changes back.
class SaveNotices {
public:
    /// `save` is how a command line names the save.
    explicit SaveNotices(std::string save) : save_(std::move(save)) {}

    /// For any thread.
    void add(std::string_view line);
    /// Those since the last call, and those that the events call for.
    std::vector<std::string> take(std::span<const SaveEvent> events);

private:
    const std::string save_;
    std::set<std::string> numbers_told_;
    std::mutex mutex_;
    std::vector<std::string> lines_;
};

}  // namespace karst::game
