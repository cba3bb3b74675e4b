#include <charconv>

#include <fmt/format.h>

#include "console/ask.hpp"
#include "console/command.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

constexpr std::size_t max_rows = 100'000;

std::string text_of(const PlantId& id) {
    return fmt::format("{}/{}/{}/{}/{}/{}", id.volume.value, id.type.value, id.x, id.y, id.z,
                       id.number);
}

std::optional<PlantId> parse_id(const std::string& text) {
    const char* next = text.data();
    const char* const end = next + text.size();
    const auto read = [&](auto&... parts) {
        ((next = std::from_chars(next, end, parts).ptr, next += next != end ? 1 : 0), ...);
    };
    PlantId id;
    read(id.volume.value, id.type.value, id.x, id.y, id.z, id.number);
    return text_of(id) == text ? std::optional(id) : std::nullopt;
}

Fields fields_of(const Plant& plant, const World& world) {
    const Volume volume = *world.volume(plant.id.volume);
    return {
        {"id", text_of(plant.id)},    {"type", volume.def().foliage[plant.id.type.value - 1U].name},
        {"position", plant.position}, {"up", plant.rotation * Vec3{0, 1, 0}},
        {"scale", plant.scale},       {"volume", volume.def().name}};
}

Result<Fields> plants(game::Session& session, const Arguments& arguments) {
    const World& world = session.world();
    const auto found = ask(session, [&](const WorldQueries& rock) {
        return rock.plants(arguments.bounds(0), arguments.has(6) ? arguments.text(6) : "");
    });
    if (!found) return found.error();
    if (found->size() > max_rows) {
        return Error{
            ErrorCode::too_large,
            fmt::format("the box has {} plants; up to {} can be listed", found->size(), max_rows)};
    }
    Rows rows;
    for (const Plant& plant : *found) rows.push_back(fields_of(plant, world));
    return Fields{{"count", std::int64_t{std::ssize(rows)}}, {"plants", std::move(rows)}};
}

Result<Fields> plant(game::Session& session, Arguments& arguments) {
    PlantDef def{arguments.text(3), arguments.position(0)};
    std::optional<std::string> volume_name;
    arguments.settings().read("turn", def.turn);
    arguments.settings().read("scale", def.scale);
    arguments.settings().read("volume", volume_name);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    if (volume_name) {
        const Result<Volume> volume = find_volume(session.world(), *volume_name);
        if (!volume) return volume.error();
        def.volume = volume->id();
    }
    const Result<Plant> added = session.world().add_plant(def);
    if (!added) return added.error();
    return fields_of(*added, session.world());
}

Result<Fields> uproot(game::Session& session, const Arguments& arguments) {
    if (const auto id = parse_id(arguments.text(0)))
        return no_fields(session.world().remove_plant(*id));
    return Error{.message =
                     fmt::format("ID is {}; it must be as plants gives it, such as 1/2/0/-1/3/17",
                                 in_quotes(arguments.text(0)))};
}

}  // namespace

std::vector<Command> foliage_commands() {
    return {
        {"plants X1 Y1 Z1 X2 Y2 Z2 [TYPE]", "List the foliage in a box", Needs::nothing, plants},
        {"plant X Y Z TYPE", "Put a plant on the ground there", Needs::authority, plant,
         "turn scale volume"},
        {"uproot ID", "Remove a plant", Needs::authority, uproot},
    };
}

}  // namespace karst::console
