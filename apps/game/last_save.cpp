#include "game/last_save.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

#include <fmt/format.h>

#include "game/save_place.hpp"
#include "game/stopwatch.hpp"
#include "scene/user_text.hpp"

namespace karst::game {
namespace {

namespace fs = std::filesystem;

constexpr double longest_patience = 30;
constexpr std::chrono::milliseconds between_saves{250};

Result<> save_patiently(World& world, double patience, const Log& log) {
    Stopwatch clock;
    for (double waited = 0;; waited += clock.lap()) {
        Result<> saved = world.save();
        if (saved || saved.error().code != ErrorCode::io || waited > patience) return saved;
        if (waited == 0) log(fmt::format("the last save failed; trying for {:g} s", patience));
        std::this_thread::sleep_for(between_saves);
    }
}

std::optional<fs::path> make_new_folder(const fs::path& stem) {
    for (int number = 1;; ++number) {
        std::error_code failure;
        fs::path folder = fs::absolute(stem, failure);
        folder += fmt::format(".rescue{}", number);
        if (fs::create_directory(folder, failure)) return folder;
        if (failure && failure != std::errc::file_exists) return std::nullopt;
    }
}

/// A volume's name may hold anything, so a number keeps the files apart.
std::string file_name(std::size_t number, std::string_view volume) {
    std::string plain = lower_case(volume.substr(0, 64));
    const auto is_odd = [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); };
    std::ranges::replace_if(plain, is_odd, '_');
    return fmt::format("{}-{}.edits", number, plain);
}

bool write_whole(const fs::path& file, ByteView bytes) {
    std::ofstream out(file, std::ios::binary);
    out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    out.close();
    std::error_code ignored;
    if (!out) fs::remove(file, ignored);
    return static_cast<bool>(out);
}

/// Gives the volumes that the folder could not take.
std::vector<Volume> rescue_to(const fs::path& stem, const World& world,
                              const std::vector<Volume>& volumes, const Log& log) {
    const std::optional<fs::path> folder = make_new_folder(stem);
    if (!folder) return volumes;
    std::vector<Volume> left;
    for (std::size_t number = 0; const Volume& volume : volumes) {
        const std::string name = in_quotes(volume.def().name);
        const fs::path file = *folder / file_name(++number, volume.def().name);
        const Result<Bytes> edits = world.export_edits(volume.id());
        if (!edits) {
            log(fmt::format("cannot rescue volume {}: {}", name, edits.error().message));
        } else if (write_whole(file, *edits)) {
            log(fmt::format("volume {} is rescued to {}; import-edits brings it back", name,
                            printable_path(file)));
        } else {
            left.push_back(volume);
        }
    }
    std::error_code unless_empty;
    fs::remove(*folder, unless_empty);
    return left;
}

}  // namespace

Result<> save_or_rescue(World& world, const SaveDef& def, const Log& log) {
    Result<> saved = save_patiently(world, std::min(def.lease_time, longest_patience), log);
    if (saved || !world.stats().unsaved) return saved;
    std::vector<Volume> left = world.volumes();
    if (!is_url(def.place)) left = rescue_to(path_from_text(def.place), world, left, log);
    for (const Volume& volume : rescue_to("karst", world, left, log)) {
        log(fmt::format("cannot rescue volume {}: the working folder cannot be written",
                        in_quotes(volume.def().name)));
    }
    return saved;
}

}  // namespace karst::game
