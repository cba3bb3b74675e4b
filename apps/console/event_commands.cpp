#include "console/command.hpp"
#include "game/walker.hpp"

namespace karst::console {
namespace {

Field player_field(AuthorId author) { return {"player", std::int64_t{author.value}}; }

Fields event_fields(const Edited& edited, const World& world) {
    Fields fields{player_field(edited.author),          {"min", edited.bounds.min},
                  {"max", edited.bounds.max},           {"voxels", edited.voxels},
                  {"dug", counts_by_name(edited.dug)},  {"built", counts_by_name(edited.built)},
                  {"fell", counts_by_name(edited.fell)}};
    if (!edited.carved.empty()) fields.push_back({"carved", counts_by_name(edited.carved)});
    if (edited.is_uncounted) fields.push_back({"uncounted", true});
    return with_material(std::move(fields), world, edited.volume, {});
}

Fields event_fields(const Cue& cue, const World& world) {
    constexpr std::array<const char*, 3> kinds = {"dig", "build", "blast"};  // As in Cue::Kind.
    return with_material({{"kind", std::string(kinds[static_cast<std::size_t>(cue.kind)])},
                          player_field(cue.author),
                          {"point", cue.place},
                          {"normal", cue.normal}},
                         world, cue.volume, cue.material);
}

Fields fragment_fields(const Fragment& fragment) {
    return {{"id", std::int64_t{fragment.id.value}},
            {"position", fragment.centre},
            {"voxels", total_voxels(fragment.amounts)},
            {"materials", counts_by_name(fragment.amounts)},
            {"mass", fragment.mass},
            {"velocity", fragment.velocity},
            {"cosmetic", fragment.is_cosmetic}};
}

Fields event_fields(const Fragment& fragment, const World& world) {
    Fields fields = fragment_fields(fragment);
    fields.push_back(player_field(fragment.author));
    return with_material(std::move(fields), world, fragment.parent, {});
}

Fields event_fields(const Bounds& box, const World& /*world*/) {
    return {{"min", box.min}, {"max", box.max}};
}

Fields event_fields(const SupplyChanged& changed, const World& /*world*/) {
    return {player_field(changed.author), {"supply", changed.supply}, {"change", changed.change}};
}

Fields event_fields(const game::EventLog::VolumeChange& change, const World& /*world*/) {
    constexpr std::array<const char*, 3> kinds = {"added", "moved", "removed"};  // As in its Kind.
    return {{"kind", std::string(kinds[static_cast<std::size_t>(change.kind)])},
            {"volume", change.volume}};
}

Fields event_fields(const SaveEvent& event, const World& /*world*/) {
    // As in SaveEvent::Kind.
    constexpr std::array kinds = {"saved",          "write_failed",   "read_failed", "damaged",
                                  "held_elsewhere", "layout_changed", "journaled",   "replayed",
                                  "kept",           "conflict"};
    Fields fields{{"kind", std::string(kinds[static_cast<std::size_t>(event.kind)])}};
    if (!event.volume.empty()) fields.push_back({"volume", event.volume});
    if (!event.key.empty()) fields.push_back({"key", event.key});
    if (!event.message.empty()) fields.push_back({"message", event.message});
    return fields;
}

Fields event_fields(const Teleport& teleport, const World& world) {
    return with_material({{"kind", std::string(teleport.enters ? "enter" : "leave")},
                          player_field(teleport.author),
                          {"position", game::feet_of(teleport.body)}},
                         world, teleport.interior, {});
}

Fields event_fields(const SmokeEvent& event, const World& /*world*/) {
    return {{"id", std::int64_t{event.cloud.value}}, {"phase", name_of(event.phase)}};
}

Fields event_fields(const StressEvent& event, const World& world) {
    const bool is_warning = event.kind == StressEvent::Kind::warning;
    return with_material({{"kind", std::string(is_warning ? "warning" : "broke")},
                          player_field(event.author),
                          {"point", event.place},
                          {"share", event.share},
                          {"stress", name_of(event.stress)},
                          {"seconds", event.seconds}},
                         world, event.volume, event.material);
}

template <class Event>
Rows event_rows(const std::deque<Event>& events, const World& world) {
    Rows rows;
    for (const Event& event : events) rows.push_back(event_fields(event, world));
    return rows;
}

Result<Fields> list_fragments(game::Session& session, const Arguments& /*arguments*/) {
    // So that what the last command cut loose is there.
    if (game::Authority* authority = session.authority()) authority->update();
    const World& world = session.world();
    Rows rows;
    for (const Fragment& fragment : world.fragments()) {
        Fields fields = fragment_fields(fragment);
        fields.push_back({"resting", fragment.is_resting});
        rows.push_back(with_material(std::move(fields), world, fragment.id, {}));
    }
    return Fields{{"fragments", std::move(rows)}};
}

Result<Fields> list_events(game::Session& session, const Arguments& /*arguments*/) {
    const game::EventLog::Recent recent = session.authority()->events().take_recent();
    const World& world = session.world();
    return Fields{{"edited", event_rows(recent.edited, world)},
                  {"cues", event_rows(recent.cues, world)},
                  {"fragments", event_rows(recent.fragments, world)},
                  {"supplies", event_rows(recent.supplies, world)},
                  {"volumes", event_rows(recent.volumes, world)},
                  {"saves", event_rows(recent.saves, world)},
                  {"teleports", event_rows(recent.teleports, world)},
                  {"smoke", event_rows(recent.smoke, world)},
                  {"stress", event_rows(recent.stress, world)},
                  {"reshaped", event_rows(recent.reshaped, world)}};
}

}  // namespace

std::vector<Command> event_commands() {
    return {
        {"fragments", "List the parts that broke off, as they are now", Needs::nothing,
         list_fragments},
        {"events", "List what happened since the last call", Needs::authority, list_events},
    };
}

}  // namespace karst::console
