#pragma once

#include <deque>
#include <map>

#include <karst/world.hpp>

namespace karst::game {

/// Keeps a world's events, which last only for one update, until someone asks for them.
class EventLog {
public:
    /// Of each kind. The oldest make room.
    static constexpr std::size_t capacity = 10'000;

    /// By name, which outlasts the volume.
    struct VolumeChange {
        VolumeEvent::Kind kind;
        std::string volume;
    };

    struct Recent {
        std::deque<Edited> edited;
        std::deque<Cue> cues;
        std::deque<Fragment> fragments;
        std::deque<SupplyChanged> supplies;
        std::deque<VolumeChange> volumes;
        std::deque<SaveEvent> saves;
        std::deque<Teleport> teleports;
        std::deque<Bounds> reshaped;
        std::deque<SmokeEvent> smoke;
        std::deque<StressEvent> stress;
    };

    /// Call it after each update.
    void add(const World& world);
    /// What was added since the last call.
    Recent take_recent();

private:
    void add_volume_changes(const World& world);

    std::map<VolumeId, std::string> names_;
    Recent recent_;
};

}  // namespace karst::game
