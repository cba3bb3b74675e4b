#pragma once

#include <deque>

#include <karst/events.hpp>

namespace karst::game {

/// Keeps a world's events, which last only for one update, until someone asks for them.
class EventLog {
public:
    /// Of each kind. The oldest make room.
    static constexpr std::size_t capacity = 10'000;

    struct Recent {
        std::deque<Edited> edited;
        std::deque<Cue> cues;
        std::deque<Fragment> fragments;
        std::deque<SupplyChanged> supplies;
    };

    /// Fragments are kept without their surfaces.
    void add(const Events& events);
    /// What was added since the last call.
    Recent take_recent();
    /// Since the start, whatever has been taken.
    const std::deque<Fragment>& fragments() const { return fragments_; }

private:
    Recent recent_;
    std::deque<Fragment> fragments_;
};

}  // namespace karst::game
