#include <gmock/gmock.h>
#include <karst/karst.h>

#include "support/field_samples.hpp"

namespace karst::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

void keep(void* out, const char* text) { *static_cast<std::string*>(out) = text; }

std::vector<karst_setting> settings_of(const FieldSample& sample) {
    std::vector<karst_setting> settings;
    settings.reserve(sample.settings.size());
    for (const auto& [path, value] : sample.settings)
        settings.push_back({path.c_str(), value.c_str()});
    return settings;
}

void all_air(void* /*user*/, const double* /*xs*/, size_t x_count, const double* /*ys*/,
             size_t y_count, const double* /*zs*/, size_t z_count, float* density,
             uint8_t* /*material*/) {
    std::fill_n(density, x_count * y_count * z_count, 1.0F);
}

class CFields : public testing::Test {
protected:
    void SetUp() override {
        const karst_setting hardness{"hardness", "7"};
        std::array<karst_material_def, 2> materials = {};
        materials[0] = {.size = sizeof materials[0], .name = "dirt"};
        materials[1] = {
            .size = sizeof materials[0], .name = "gold", .settings = &hardness, .setting_count = 1};
        const karst_generator generator{sizeof generator, sample_text.c_str(), nullptr, all_air};
        const karst_volume_def first{.size = sizeof first, .name = "first", .edges = {8, 8, 8}};
        const karst_world_def def{.size = sizeof def,
                                  .materials = materials.data(),
                                  .material_count = 2,
                                  .volumes = &first,
                                  .volume_count = 1,
                                  .generators = &generator,
                                  .generator_count = 1};
        ASSERT_EQ(karst_world_create(&def, &world), KARST_OK) << karst_last_error();

        const std::array<float, 12> corners = {0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4};
        const std::array<std::uint32_t, 12> indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
        const karst_model_def peg{sizeof peg, corners.data(), 4, indices.data(), indices.size()};
        ASSERT_EQ(karst_model_create(&peg, &model), KARST_OK);
    }
    ~CFields() override {
        karst_world_destroy(world);
        karst_model_destroy(model);
    }

    /// `round_trip` sets all of a sample's settings, and reads its field into `text`.
    template <class RoundTrip>
    void expect_each(std::vector<FieldSample> samples, RoundTrip round_trip) {
        for (FieldSample& sample : samples) {
            ASSERT_TRUE(round_trip(sample)) << sample.path << ": " << karst_last_error();
            // The cells have become the voxel size.
            EXPECT_EQ(text, sample.path == "object.cells" ? "none" : sample.value) << sample.path;
            if (!sample.has_limit()) continue;
            sample.settings.back().second = sample.excess();
            EXPECT_FALSE(round_trip(sample));
            EXPECT_THAT(karst_last_error(),
                        AllOf(HasSubstr(sample.path), HasSubstr(sample.field->range.text())));
        }
    }

    karst_world* world = nullptr;
    karst_model* model = nullptr;
    std::string text;
};

TEST_F(CFields, EachOfAVolumeIsSetAndReadByItsPath) {
    std::vector<FieldSample> samples = samples_of(VolumeDef{.size = {16, 16, 16}});
    std::erase_if(samples, [](const FieldSample& it) {
        return it.is_in("remnant.") || it.is_in("terrain.weight_maps.");
    });
    expect_each(samples, [&](const FieldSample& sample) {
        const std::vector<karst_setting> settings = settings_of(sample);
        const std::array<float, 4> heights = {0, 1, 2, 3};
        const bool is_mesh = sample.is_in("mesh.");
        const karst_formula_map map{sizeof map, "map", heights.data(), 2, 2};
        const karst_volume_def def{
            .size = sizeof def,
            .name = sample.path.c_str(),
            .kind = is_mesh ? KARST_MODEL : KARST_TERRAIN,
            .edges = {16, 16, 16},
            .voxel_size = is_mesh ? 0.125 : 0,
            .heights = sample.is_in("terrain.height_") ? heights.data() : nullptr,
            .columns = 2,
            .rows = 2,
            .model = model,
            .settings = settings.data(),
            .setting_count = settings.size(),
            .formula_maps = &map,
            .formula_map_count = sample.is_in("terrain.formula_maps.") ? 1U : 0U};
        std::uint32_t id = 0;
        return karst_volume_add(world, &def, &id) == KARST_OK &&
               karst_volume_get(world, id, sample.path.c_str(), keep, &text) == KARST_OK;
    });
    EXPECT_EQ(karst_volume_get(world, 1, "material.1.hardness", keep, &text), KARST_OK);
    EXPECT_EQ(text, "7");
    EXPECT_EQ(karst_volume_get(world, 1, "block.shape", keep, &text), KARST_NOT_FOUND);
    EXPECT_EQ(karst_volume_get(world, 1, nullptr, keep, &text), KARST_NOT_FOUND);
    EXPECT_EQ(karst_volume_get(world, 999, "name", keep, &text), KARST_NOT_FOUND);
    EXPECT_EQ(karst_volume_get(world, 1, "name", nullptr, nullptr), KARST_INVALID_ARGUMENT);
}

TEST_F(CFields, EachOfADiggerAndOfSmokeIsSetAndReadByItsPath) {
    const karst_setting reach{"reach", "11"};
    const karst_digger_def rules{.size = sizeof rules, .settings = &reach, .setting_count = 1};
    karst_digger* digger = nullptr;
    ASSERT_EQ(karst_digger_create(world, &rules, "ann", &digger), KARST_OK);
    EXPECT_EQ(karst_digger_get(digger, "reach", keep, &text), KARST_OK);
    EXPECT_EQ(text, "11");
    expect_each(samples_of(DiggerDef{}), [&](const FieldSample& sample) {
        const std::vector<karst_setting> settings = settings_of(sample);
        return karst_digger_set(digger, settings.data(), settings.size()) == KARST_OK &&
               karst_digger_get(digger, sample.path.c_str(), keep, &text) == KARST_OK;
    });
    karst_digger_destroy(digger);

    expect_each(samples_of(SmokeDef{}), [&](const FieldSample& sample) {
        const std::vector<karst_setting> settings = settings_of(sample);
        const karst_cloud_def def{.size = sizeof def,
                                  .position = {0, 2, 0},
                                  .settings = settings.data(),
                                  .setting_count = settings.size()};
        std::uint32_t id = 0;
        return karst_smoke_add(world, &def, &id) == KARST_OK &&
               karst_smoke_get(world, id, sample.path.c_str(), keep, &text) == KARST_OK;
    });
}

TEST(CFieldTable, ListsEveryRowWithItsRange) {
    using Rows = std::map<std::string, std::string>;
    Rows rows;
    const auto note = [](void* user, const karst_field* field) {
        (*static_cast<Rows*>(user))[field->path] =
            (testing::Message() << field->default_value << "|" << field->most << "|" << field->unit
                                << "|" << field->choices)
                .GetString();
    };
    ASSERT_EQ(karst_fields(KARST_VOLUME_FIELDS, note, &rows), KARST_OK);
    for (const FieldSample& sample : samples_of(VolumeDef{})) {
        const bool is_list = sample.field->count == FieldCount::list;
        EXPECT_TRUE(rows.contains(sample.path.substr(0, sample.path.size() - (is_list ? 2 : 0))))
            << sample.path;
    }
    EXPECT_EQ(rows["terrain.cover.0.max_slope"], "180|180|degrees|");
    ASSERT_EQ(karst_fields(KARST_WATER_FIELDS, note, &rows), KARST_OK);
    EXPECT_EQ(rows["cell_size"], "0.5|4|m|");
    EXPECT_EQ(rows["block.shape"], "box|2||box,ellipsoid,cylinder");
    EXPECT_EQ(karst_fields(99, note, &rows), KARST_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace karst::test
