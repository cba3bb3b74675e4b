#include "cli/bake.hpp"

#include <fmt/format.h>

#include <karst/import.hpp>

#include "cli/output.hpp"
#include "cli/platform.hpp"

namespace karst::cli {
namespace {

/// On a terminal it is redrawn in place; a log gets a line for each step.
class ProgressBar {
public:
    void show(double share) {
        const int filled = static_cast<int>(share * steps);
        if (std::exchange(filled_, filled) == filled) return;
        const char end = filled < steps && is_log_a_terminal() ? '\r' : '\n';
        const std::string bar(static_cast<std::size_t>(filled), '#');
        std::fputs(
            fmt::format("baking [{:<{}}] {:3}%{}", bar, steps, filled * 100 / steps, end).c_str(),
            stderr);
    }

private:
    static constexpr int steps = 25;
    int filled_ = -1;
};

}  // namespace

ExitStatus run_bake(const World& world, const Scene& scene, const Options& options) {
    ProgressBar bar;
    const auto progress = [&](double share) {
        bar.show(share);
        return !stop_requested();
    };
    const std::filesystem::path file = path_from_text(options.pack);
    if (const Result<> baked = export_pack(world, file, {pack_data(scene), progress}); !baked) {
        print_answer(baked.error(), options.json);
        return ExitStatus::command_failed;
    }
    std::error_code ignored;
    print_answer(console::Fields{{"volumes", std::int64_t{std::ssize(world.volumes())}},
                                 {"bytes", static_cast<std::int64_t>(file_size(file, ignored))}},
                 options.json);
    return ExitStatus::success;
}

}  // namespace karst::cli
