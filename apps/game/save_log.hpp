#pragma once

#include <set>
#include <span>
#include <string>

#include "game/hosted_world.hpp"

namespace karst::game {

/// Tells the operator what happens to a save. An outage is told once, however often it is retried.
class SaveLog {
public:
    explicit SaveLog(Log log) : log_(std::move(log)) {}

    /// The events of one update. Gives whether any was of trouble.
    bool add(std::span<const SaveEvent> events);

    /// Saves in a row whose changes neither the storage nor the journal took.
    int failures() const { return failures_; }
    const std::string& last_failure() const { return last_failure_; }

private:
    Log log_;
    std::set<std::string> told_;  ///< Since the last good save.
    bool is_in_outage_ = false, is_slow_ = false, has_told_of_slow_ = false;
    int failures_ = 0;
    std::string last_failure_;
};

}  // namespace karst::game
