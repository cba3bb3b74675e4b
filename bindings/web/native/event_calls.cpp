#include "calls.hpp"
#include "words.hpp"

namespace karst::web {
namespace {

Output edited_event(const Edited& it) {
    return object_of({{"volume", it.volume},
                      {"author", it.author},
                      {"bounds", it.bounds},
                      {"voxels", it.voxels},
                      {"dug", it.dug},
                      {"built", it.built},
                      {"fell", it.fell},
                      {"carved", it.carved}});
}

Output cue_event(const Cue& it) {
    static constexpr std::string_view kinds[] = {"dig", "build", "blast"};
    return object_of({{"kind", word_for(it.kind, kinds)},
                      {"author", it.author},
                      {"volume", it.volume},
                      {"place", it.place},
                      {"normal", it.normal},
                      {"material", it.material}});
}

Output fragment_event(const Fragment& it) {
    return object_of({{"id", it.id},
                      {"parent", it.parent},
                      {"author", it.author},
                      {"amounts", it.amounts},
                      {"mass", it.mass},
                      {"centre", it.centre},
                      {"velocity", it.velocity}});
}

Output supply_event(const SupplyChanged& it) {
    return object_of({{"author", it.author}, {"supply", it.supply}, {"change", it.change}});
}

Output volume_event(const VolumeEvent& it) {
    static constexpr std::string_view kinds[] = {"added", "moved", "removed"};
    return object_of({{"kind", word_for(it.kind, kinds)}, {"volume", it.volume}});
}

// Not `saved`, which here means only that JavaScript has the commit. The kinds past these come
// only with shards or a journal.
Output save_events(const std::vector<SaveEvent>& events) {
    static constexpr std::string_view kinds[] = {"saved",   "write_failed",   "read_failed",
                                                 "damaged", "held_elsewhere", "layout_changed"};
    const Output all(val::array());
    for (const SaveEvent& it : events) {
        if (it.kind != SaveEvent::Kind::saved)
            all.push(object_of({{"kind", word_for(it.kind, kinds)}, {"message", it.message}}));
    }
    return all;
}

Output teleport_event(const Teleport& it) {
    return object_of({{"author", it.author},
                      {"interior", it.interior},
                      {"enters", it.enters},
                      {"body", it.body}});
}

Output smoke_event(const SmokeEvent& it) {
    return object_of({{"cloud", it.cloud}, {"phase", word_for(it.phase, phase_words)}});
}

Output stress_event(const StressEvent& it) {
    static constexpr std::string_view kinds[] = {"warning", "broke"};
    return object_of({{"kind", word_for(it.kind, kinds)},
                      {"author", it.author},
                      {"volume", it.volume},
                      {"place", it.place},
                      {"material", it.material},
                      {"seconds", it.seconds}});
}

Output impact_event(const Impact& it) {
    return object_of({{"body", it.body},
                      {"other", it.other},
                      {"place", it.place},
                      {"normal", it.normal},
                      {"speed", it.speed}});
}

Output world_events(const Input& in) {
    const std::shared_ptr world = world_of(in);
    const Events& events = world->events();
    return object_of({{"edited", array_of(events.edited, edited_event)},
                      {"cues", array_of(events.cues, cue_event)},
                      {"fragments", array_of(events.fragments, fragment_event)},
                      {"supplies", array_of(events.supplies, supply_event)},
                      {"ready", events.ready},
                      {"volumes", array_of(events.volumes, volume_event)},
                      {"saves", save_events(events.saves)},
                      {"teleports", array_of(events.teleports, teleport_event)},
                      {"reshaped", events.reshaped},
                      {"smoke", array_of(events.smoke, smoke_event)},
                      {"stress", array_of(events.stress, stress_event)},
                      {"impacts", array_of(events.impacts, impact_event)}});
}

Output fragments(const Input& in) { return array_of(world_of(in)->fragments(), fragment_event); }

}  // namespace

Calls event_calls() { return {{"events", world_events}, {"fragments", fragments}}; }

}  // namespace karst::web
