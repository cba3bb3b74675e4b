#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "game/session.hpp"
#include "support/scratch_folder.hpp"

namespace karst::game {
namespace {

TEST(Host, ItsOwnPlayerWaitsForAnInteriorWhileTheTicksGoOn) {
    const test::ScratchFolder folder;
    const HostDef def{
        .scene = *parse_scene(
            "[[volume]]\nname = 'ground'\n[[volume]]\nname = 'home'\nkind = 'interior'", "a.toml"),
        .options = {.threads = 1},
        .save = {.place = folder.path() / "a.db"}};
    for (const bool waits_for_outcome : {true, false}) {
        const std::unique_ptr<Session> host =
            *serve(def, {.has_player = true}, *QuicTransport::listen({"127.0.0.1:0"}));
        std::vector<Result<EditResult>> outcomes;
        if (waits_for_outcome) {
            outcomes.push_back(host->use({.tool = Tool::enter}));
        } else {
            host->start_use({.tool = Tool::enter});
            EXPECT_TRUE(host->take_outcomes().empty());
            test::await("the interior", [&] {
                EXPECT_TRUE(host->step({}, tick_seconds));
                return !(outcomes = host->take_outcomes()).empty();
            });
        }
        ASSERT_TRUE(outcomes.at(0)) << outcomes[0].error().message;
        EXPECT_TRUE(host->land().is_in_interior(host->player().eye()));
        EXPECT_TRUE(host->use({.aim = {0, -1, 0}}));
        // So that the next host has to read it.
        const VolumeId home = host->world().volume("home:player")->id();
        EXPECT_TRUE(host->use({.tool = Tool::leave}));
        EXPECT_TRUE(host->world().unload_volume(home));
    }
}

}  // namespace
}  // namespace karst::game
