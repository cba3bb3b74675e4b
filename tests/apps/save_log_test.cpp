#include "game/save_log.hpp"

#include <gmock/gmock.h>

namespace karst::game {
namespace {

TEST(SaveLog, EachOutageIsToldOnceAndSoIsItsEnd) {
    std::vector<std::string> lines;
    SaveLog log([&](std::string_view line) { lines.emplace_back(line); });
    const std::vector<SaveEvent> failed = {{SaveEvent::Kind::write_failed, {}, "away"}};
    const std::vector<SaveEvent> journaled = {{SaveEvent::Kind::journaled, {}, "kept"}};
    for (int interval = 0; interval < 5; ++interval) {
        log.add(failed);
        log.add(journaled);
    }
    EXPECT_EQ(log.failures(), 0);
    log.add(std::vector<SaveEvent>(2));
    log.add(failed);
    log.add(failed);
    EXPECT_EQ(log.failures(), 2);
    EXPECT_THAT(lines, testing::ElementsAre("away", "kept", "saving works again", "away"));
}

TEST(SaveLog, TheFirstSlowSaveIsToldAndSoIsItsArrival) {
    std::vector<std::string> lines;
    SaveLog log([&](std::string_view line) { lines.emplace_back(line); });
    const std::vector<SaveEvent> slow = {{SaveEvent::Kind::journaled, {}, "kept"}, {}};
    for (int interval = 0; interval < 3; ++interval) log.add(slow);
    EXPECT_THAT(lines, testing::ElementsAre("kept", testing::HasSubstr("has arrived")));
}

}  // namespace
}  // namespace karst::game
