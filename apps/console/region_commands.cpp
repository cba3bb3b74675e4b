#include <karst/import.hpp>

#include "console/ask.hpp"
#include "console/command.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

Fields fields_of_copy(const RegionCopy& copy) {
    return {{"size", copy.size()}, {"materials", copy.materials()}};
}

Error nothing_copied() {
    return {ErrorCode::not_found, "nothing has been copied; use copy or import-stamp first"};
}

Result<Fields> copy_box(RegionCopy& kept, game::Session& session, Arguments& arguments) {
    std::optional<std::string> name;
    arguments.settings().read("volume", name);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    VolumeId only;
    if (name) {
        const Result<Volume> volume = find_volume(session.world(), *name);
        if (!volume) return volume.error();
        only = volume->id();
    }
    const Bounds box = arguments.bounds(0);
    Result<RegionCopy> copy =
        ask(session, [&](const WorldQueries& world) { return world.copy_region(box, only); });
    if (!copy) return copy.error();
    kept = *std::move(copy);
    return fields_of_copy(kept);
}

void read_mirror(scene::Table& settings, Paste& paste) {
    std::string axes;
    if (!settings.read("mirror", axes)) return;
    axes = lower_case(axes);
    const auto take = [&](char axis) { return std::erase(axes, axis) > 0; };
    paste.mirror_x = take('x');
    paste.mirror_y = take('y');
    paste.mirror_z = take('z');
    if (!axes.empty())
        settings.fail("mirror", {.message = "mirror takes the letters of axes, such as x or xz"});
}

Result<Fields> paste_copy(const RegionCopy& kept, game::Session& session, Arguments& arguments) {
    constexpr std::array<std::string_view, 3> parts = {"all", "rock", "air"};
    Paste paste{kept, arguments.position(0)};
    scene::Table& settings = arguments.settings();
    settings.read("rotation", paste.rotation);
    if (double turn = 0; settings.read("turn", turn))
        paste.rotation = Rotation::about({0, 1, 0}, turn) * paste.rotation;
    read_mirror(settings, paste);
    settings.read("snap", paste.snaps);
    if (std::string word; settings.read("part", word)) {
        const Result<std::size_t> part = find_word("part", word, parts);
        if (!part) return part.error();
        paste.part = static_cast<PastePart>(*part);
    }
    return kept.empty() ? nothing_copied() : submit_edit(session, arguments, paste);
}

Result<Fields> write_stamp_file(const RegionCopy& kept, game::Session& session,
                                const Arguments& arguments) {
    if (kept.empty()) return nothing_copied();
    const std::filesystem::path file = portable_path(arguments.text(0));
    return no_fields(run(session, Task<>([&] { return export_stamp(kept, file); })));
}

Result<Fields> read_stamp_file(RegionCopy& kept, game::Session& session,
                               const Arguments& arguments) {
    const std::filesystem::path file = portable_path(arguments.text(0));
    Result<RegionCopy> copy = run(session, Task<RegionCopy>([&] { return read_stamp(file); }));
    if (!copy) return copy.error();
    kept = *std::move(copy);
    return fields_of_copy(kept);
}

}  // namespace

std::vector<Command> region_commands() {
    const auto with_copy = [kept = std::make_shared<RegionCopy>()](auto command) {
        return [kept, command](game::Session& session, Arguments& arguments) {
            return command(*kept, session, arguments);
        };
    };
    return {
        {"copy X1 Y1 Z1 X2 Y2 Z2", "Keep the ground in a box", Needs::nothing, with_copy(copy_box),
         "volume"},
        {"paste X Y Z", "Put that down, with the box's centre there", Needs::authority,
         with_copy(paste_copy), "turn rotation mirror part snap volume player preview"},
        {"export-stamp FILE", "Write what was copied to a file", Needs::nothing,
         with_copy(write_stamp_file)},
        {"import-stamp FILE", "Take such a file as what was copied", Needs::nothing,
         with_copy(read_stamp_file)},
    };
}

}  // namespace karst::console
