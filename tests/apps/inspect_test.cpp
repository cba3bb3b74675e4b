#include <gmock/gmock.h>

#include "adapters/import/table_file.hpp"
#include "apps/program.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using namespace std::string_view_literals;
using testing::HasSubstr;

struct KarstInspect : testing::Test {
    Json inspect(const char* name, std::string_view content, int status = 0) const {
        write_file(folder, name, content);
        Program program(folder, {"inspect", name, "--json"});
        Json answer = program.read_json();
        EXPECT_EQ(program.wait(), status);
        return answer;
    }

    ScratchFolder folder;
};

TEST_F(KarstInspect, ListsAScenesVolumes) {
    const Json scene = inspect("MY LEVEL.TOML", flat_scene);
    EXPECT_EQ(scene.at("materials").size(), 4U);
    EXPECT_EQ(scene.at("volumes").at(0).at("preset"), "flat");
    EXPECT_EQ(scene.at("volumes").at(0).at("size"), (Json{64, 32, 64}));
}

TEST_F(KarstInspect, ListsObjectsByTheirCellsAndProtectedRegions) {
    const Json scene =
        inspect("level.toml",
                "[[volume]]\nname = 'crate'\nkind = 'object'\ncells = 16\n"
                "[[protected]]\nname = 'spawn'\nposition = [0, 0, 0]\nsize = [2, 2, 2]\n");
    EXPECT_EQ(scene.at("volumes").at(0).at("cells"), 16);
    EXPECT_EQ(scene.at("protected"), Json::array({"spawn"}));
}

TEST_F(KarstInspect, GivesTheTrueValuesOfTheAwkwardFilesOfTheCorpus) {
    const std::filesystem::path corpus = source_path("../shared/corpus");
    if (!exists(corpus)) GTEST_SKIP() << "there is no corpus at " << corpus;
    const auto rows = read_table(corpus / "awkward.tsv");
    EXPECT_GE(rows.size(), 14U);
    for (const auto& row : rows) {
        std::vector<std::string> words = {"inspect", corpus / row.at("file"), "--json"};
        if (!row.at("encoding").empty())
            words.insert(words.end(), {"--encoding", row.at("encoding")});
        const Json found = Program(folder, words).read_json().flatten();
        const Json listed = Json::parse(row.at("true")).flatten();
        for (const auto& [key, value] : listed.items()) {
            // The listed spacing of a projection is on a sphere, and Karst's on the ellipsoid.
            const double share = key.starts_with("/spacing") ? 0.003 : 0.0003;
            EXPECT_NEAR(found.at(key).get<double>(), value.get<double>(),
                        share * value.get<double>())
                << row.at("file") << key;
        }
    }
}

TEST_F(KarstInspect, GivesAHeightmapsRangeVoidsAndScale) {
    const Json map = inspect("N00E000.hgt", "\0\5\0\x09\x80\0\0\7"sv);
    EXPECT_EQ(map.at("columns"), 2);
    EXPECT_EQ(map.at("min"), 5);
    EXPECT_EQ(map.at("max"), 9);
    EXPECT_EQ(map.at("voids"), 1);
    EXPECT_NEAR(map.at("spacing").at(0), 111315, 5);
}

TEST_F(KarstInspect, TellsAClosedMeshFromAnOpenOne) {
    const std::string open = "v 2 0 0\nv 0 3 0\nv 0 0 4\nv 0 0 0\nf 1 2 3\nf 4 2 1\nf 4 3 2\n";
    EXPECT_EQ(inspect("open.obj", open).at("open_edges"), 3);
    const Json closed = inspect("closed.OBJ", open + "f 4 1 3\n");
    EXPECT_EQ(closed.at("triangles"), 4);
    EXPECT_EQ(closed.at("size"), (Json{2, 3, 4}));
    EXPECT_EQ(closed.at("volume"), 4);
}

TEST_F(KarstInspect, FailsWithTheCause) {
    EXPECT_THAT(inspect("a.tif", "II*", 2).value("error", ""), HasSubstr("cut off"));
    EXPECT_THAT(inspect("a.toml", "[[volumes]]", 2).value("error", ""), HasSubstr("a.toml:1"));
}

}  // namespace
}  // namespace karst::test
