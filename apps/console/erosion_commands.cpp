#include <future>
#include <limits>

#include "console/command.hpp"
#include "console/serve_until.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

/// An erosion that is worked out on a thread of its own, until that ends or this does.
class RunningErosion {
public:
    RunningErosion(Erosion erosion, AuthorId author)
        : erosion_(std::move(erosion)),
          author_(author),
          work_(std::async(std::launch::async, &Erosion::run, erosion_)) {}
    RunningErosion(const RunningErosion&) = delete;
    RunningErosion& operator=(const RunningErosion&) = delete;
    ~RunningErosion() { erosion_.cancel(); }

    double progress() const { return erosion_.progress(); }

    /// A server goes on serving while this waits, and a signal to stop ends it.
    Result<Fields> finish(game::Session& session) const {
        const auto is_done = [&] {
            return work_.wait_for(std::chrono::milliseconds(2)) == std::future_status::ready;
        };
        Result<> waited;
        if (session.hosting() != nullptr)
            waited = serve_until(session, is_done, std::numeric_limits<double>::infinity());
        while (waited && !is_done()) waited = session.authority()->check_interruption();
        if (!waited) return waited.error();
        return edit_fields(session.world().finish_erosion(erosion_, author_));
    }

private:
    Erosion erosion_;
    AuthorId author_;
    std::future<Result<>> work_;
};

using ErosionSlot = std::unique_ptr<RunningErosion>;

Result<Fields> begin_erosion(game::Session& session, Arguments& arguments, ErosionSlot& running) {
    ErosionOptions options;
    bool waits = true;
    scene::Table& settings = arguments.settings();
    settings.read("depth", options.depth);
    settings.read("spacing", options.spacing);
    settings.read("sediment", options.sediment);
    settings.read("angle", options.angle);
    settings.read("material", options.material);
    settings.read("seed", options.seed);
    settings.read("wait", waits);
    const AuthorId author = read_player(settings).value_or(AuthorId{});
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    if (arguments.has(1)) {
        const auto [west, east] = std::minmax({arguments.number(1), arguments.number(3)});
        const auto [north, south] = std::minmax({arguments.number(2), arguments.number(4)});
        options.region = Bounds{{west, 0, north}, {east, 0, south}};
    }
    if (running) {
        return Error{ErrorCode::in_use,
                     "an erosion is under way; give `erosion finish` or `erosion cancel` first"};
    }
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    const Result<Erosion> erosion = session.world().begin_erosion(volume->id(), options);
    if (!erosion) return erosion.error();
    if (waits) return RunningErosion(*erosion, author).finish(session);
    running = std::make_unique<RunningErosion>(*erosion, author);
    return Fields{};
}

constexpr std::array<std::string_view, 2> erosion_actions = {"finish", "cancel"};

Result<Fields> follow_erosion(game::Session& session, const Arguments& arguments,
                              ErosionSlot& running) {
    if (!running) return Error{ErrorCode::not_found, "no erosion is under way"};
    if (!arguments.has(0)) return Fields{{"progress", running->progress()}};
    const Result<std::size_t> action = find_word("action", arguments.text(0), erosion_actions);
    if (!action) return action.error();
    const ErosionSlot ended = std::move(running);
    return *action == 0 ? ended->finish(session) : Fields{};
}

}  // namespace

std::vector<Command> erosion_commands() {
    const auto running = std::make_shared<ErosionSlot>();
    return {
        {"erode VOLUME [X1 Z1 X2 Z2]", "Erode a terrain by water and by slumping", Needs::authority,
         [running](game::Session& session, Arguments& arguments) {
             return begin_erosion(session, arguments, *running);
         },
         "depth spacing sediment angle material seed player wait"},
        {.usage = "erosion [ACTION]",
         .help = "Show an erosion's progress, or finish or cancel it",
         .needs = Needs::authority,
         .run = [running](
                    game::Session& session,
                    Arguments& arguments) { return follow_erosion(session, arguments, *running); },
         .words = {erosion_actions.begin(), erosion_actions.end()}},
    };
}

}  // namespace karst::console
