#include "game/event_log.hpp"

#include <utility>

namespace karst::game {
namespace {

template <class Event>
void keep(std::deque<Event>& log, const Event& event) {
    if (log.size() == EventLog::capacity) log.pop_front();
    log.push_back(event);
}

}  // namespace

void EventLog::add(const World& world) {
    const Events& events = world.events();
    for (const SaveEvent& save : events.saves) keep(recent_.saves, save);
    for (const Edited& edited : events.edited) keep(recent_.edited, edited);
    for (const Cue& cue : events.cues) keep(recent_.cues, cue);
    for (const Teleport& teleport : events.teleports) keep(recent_.teleports, teleport);
    for (const SupplyChanged& supply : events.supplies) keep(recent_.supplies, supply);
    for (const Fragment& fragment : events.fragments) keep(recent_.fragments, fragment);
    for (const Bounds& box : events.reshaped) keep(recent_.reshaped, box);
    for (const SmokeEvent& smoke : events.smoke) keep(recent_.smoke, smoke);
    for (const StressEvent& stress : events.stress) keep(recent_.stress, stress);
    if (names_.empty() || !events.volumes.empty()) add_volume_changes(world);
}

void EventLog::add_volume_changes(const World& world) {
    for (const Volume& volume : world.volumes()) names_.try_emplace(volume.id(), volume.def().name);
    for (const auto& [kind, volume] : world.events().volumes) {
        // Fragments are not among a world's volumes, and one may have gone within the update.
        if (const auto found = world.volume(volume)) names_.try_emplace(volume, found->def().name);
        keep(recent_.volumes, {kind, names_[volume]});
        if (kind == VolumeEvent::Kind::removed) names_.erase(volume);
    }
}

EventLog::Recent EventLog::take_recent() { return std::exchange(recent_, {}); }

}  // namespace karst::game
