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

void EventLog::add(const Events& events) {
    for (const Edited& edited : events.edited) keep(recent_.edited, edited);
    for (const Cue& cue : events.cues) keep(recent_.cues, cue);
    for (const SupplyChanged& supply : events.supplies) keep(recent_.supplies, supply);
    for (const Fragment& whole : events.fragments) {
        const Fragment fragment{whole.id,   whole.volume, whole.author,  whole.amounts,
                                whole.mass, whole.centre, whole.velocity};
        keep(recent_.fragments, fragment);
        keep(fragments_, fragment);
    }
}

EventLog::Recent EventLog::take_recent() { return std::exchange(recent_, {}); }

}  // namespace karst::game
