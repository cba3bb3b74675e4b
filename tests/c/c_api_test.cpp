#include <gmock/gmock.h>
#include <karst/karst.h>
#include <array>
#include <cstring>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "c/c_calls.hpp"

namespace karst::test {
namespace {

using Blobs = std::map<std::string, std::string>;

karst_storage storage_in(Blobs& blobs) {
    return {sizeof(karst_storage), &blobs,
            [](void* user, karst_bytes key, karst_bytes_fn found, void* context) {
                const Blobs& all = *static_cast<Blobs*>(user);
                if (all.contains(text_in(key))) found(context, bytes_in(all.at(text_in(key))));
                return KARST_OK;
            },
            [](void* user, karst_bytes prefix, karst_entry_fn visit, void* context) {
                for (const auto& [key, value] : *static_cast<Blobs*>(user)) {
                    const karst_status status = key.starts_with(text_in(prefix))
                                                    ? visit(context, bytes_in(key), bytes_in(value))
                                                    : KARST_OK;
                    if (status != KARST_OK) return status;
                }
                return KARST_OK;
            },
            [](void* user, const karst_write* writes, std::size_t count) {
                Blobs& all = *static_cast<Blobs*>(user);
                for (const karst_write& write : std::span(writes, count)) {
                    all[text_in(write.key)] = text_in(write.value);
                    if (write.erases != 0) all.erase(text_in(write.key));
                }
                return KARST_OK;
            }};
}

class CApi : public testing::Test {
protected:
    ~CApi() override { karst_world_destroy(world); }

    void open() {
        karst_world_destroy(std::exchange(world, nullptr));
        ok(karst_world_create(&def, &world));
    }
    karst_edit_result dig(karst_vec3 centre, double radius, int kind = KARST_DIG) const {
        const karst_shape sphere{.size = sizeof sphere, .centre = centre, .radius = radius};
        const karst_edit edit{
            .size = sizeof edit, .kind = kind, .shapes = &sphere, .shape_count = 1};
        karst_edit_result result{sizeof result};
        ok(karst_world_edit(world, &edit, &result));
        return result;
    }
    static std::uint64_t hash_of(const karst_world* of) {
        std::uint64_t hash = 0;
        ok(karst_world_hash(of, &hash));
        return hash;
    }

    karst_volume_def ground{.size = sizeof ground, .name = "ground", .edges = {32, 16, 32}};
    karst_world_def def{.size = sizeof def, .volumes = &ground, .volume_count = 1};
    karst_world* world = nullptr;
};

TEST_F(CApi, AMistakeGetsAStatusAndAMessage) {
    EXPECT_EQ(karst_world_create(nullptr, &world), KARST_INVALID_ARGUMENT);
    ground.fill = "cheese";
    EXPECT_EQ(karst_world_create(&def, &world), KARST_NOT_FOUND);
    EXPECT_THAT(karst_last_error(), testing::HasSubstr("cheese"));
    ground.size = 0;
    EXPECT_EQ(karst_world_create(&def, &world), KARST_INVALID_ARGUMENT);
    EXPECT_THAT(karst_last_error(), testing::HasSubstr("sizeof"));
    EXPECT_EQ(karst_world_update(nullptr, 1), KARST_INVALID_ARGUMENT);
}

TEST_F(CApi, StructsOfOlderAndNewerProgramsWork) {
    def.threads = -1;
    def.size = offsetof(karst_world_def, threads);
    open();
    karst_hit hit{.size = offsetof(karst_hit, distance), .distance = -7};
    ok(karst_world_ray(world, {0, 5, 0}, {0, -1, 0}, 99, &hit));
    EXPECT_EQ(hit.is_hit, 1);
    EXPECT_EQ(hit.distance, -7);

    struct {
        karst_viewer_def known;
        double future;
    } viewer{{sizeof viewer}, 0};
    ok(karst_viewer_add(world, &viewer.known, nullptr));
    viewer.future = 1;
    EXPECT_EQ(karst_viewer_add(world, &viewer.known, nullptr), KARST_INVALID_ARGUMENT);
}

TEST_F(CApi, ADigIsSavedPackedAndUndone) {
    Blobs blobs;
    const karst_storage storage = storage_in(blobs);
    def.storage = &storage;
    open();
    const std::uint64_t first = hash_of(world);
    EXPECT_GT(dig({}, 2).dug, 100);
    const std::uint64_t dug = hash_of(world);
    dig({9, 0, 0}, 2, KARST_EXPLODE);
    dig({}, 0, KARST_UNDO);
    ok(karst_world_set_data(world, "score", {"12", 2}));
    open();
    EXPECT_EQ(hash_of(world), dug);
    EXPECT_NE(first, dug);

    std::string taken;
    auto take = [&](karst_bytes bytes) { taken = text_in(bytes); };
    ok(karst_world_data(world, "score", call<decltype(take)>, &take));
    EXPECT_EQ(taken, "12");
    ok(karst_world_bake(world, call<decltype(take)>, &take));
    def = {.size = sizeof def, .pack = bytes_in(taken)};
    open();
    EXPECT_EQ(hash_of(world), dug);
}

TEST_F(CApi, GeneratedGroundComesAsPiecesAndPlantsFromTheHostsJobs) {
    const karst_generator plateau{
        sizeof plateau, "plateau", nullptr,
        [](void*, const double*, std::size_t columns, const double* ys, std::size_t rows,
           const double*, std::size_t layers, float* density, std::uint8_t*) {
            for (std::size_t i = 0; i < columns * rows * layers; ++i)
                density[i] = static_cast<float>(ys[i / columns % rows] - 3);
        }};
    const karst_jobs at_once{sizeof at_once, nullptr, 1,
                             [](void*, void (*run)(void*), void* job) { run(job); }};
    const karst_foliage_def bush{.size = sizeof bush, .name = "bush", .model = "shrub"};
    ground.generator = "plateau";
    ground.foliage = &bush;
    ground.foliage_count = 1;
    def.generators = &plateau;
    def.generator_count = 1;
    def.jobs = &at_once;
    open();
    const karst_viewer_def viewer{.size = sizeof viewer, .has_collision = 1};
    ok(karst_viewer_add(world, &viewer, nullptr));
    ok(karst_world_finish_meshing(world));

    double highest = 0;
    auto measure = [&](const karst_piece* piece) {
        for (std::size_t i = 0; i < piece->vertex_count; ++i)
            highest = std::max(highest, piece->transform.position.y + piece->positions[3 * i + 1]);
    };
    const karst_piece_sink sink{
        .size = sizeof sink, .user = &measure, .set = call<decltype(measure)>};
    for (const auto take : {karst_world_take_meshes, karst_world_take_collision}) {
        ok(take(world, &sink));
        EXPECT_NEAR(std::exchange(highest, 0), 3, 0.05);
    }
    std::vector<karst_plant> plants;
    auto gather = [&](const karst_plot* plot) {
        plants.insert(plants.end(), plot->plants, plot->plants + plot->plant_count);
    };
    ok(karst_world_take_foliage(world, call<decltype(gather)>, &gather));
    EXPECT_NEAR(plants.at(0).transform.position.y, 3, 0.05);
    ok(karst_plant_remove(world, plants[0].id));
}

TEST_F(CApi, APartOfAModelBecomesABodyOfTheHostsPhysics) {
    const std::vector<float> corners = {0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 0};
    const std::vector<std::uint32_t> indices = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
    const karst_model_def spike{sizeof spike, corners.data(), 4, indices.data(),
                                12,           corners.data()};
    karst_model* model = nullptr;
    ok(karst_model_create(&spike, &model));
    ground = {.size = sizeof ground,
              .name = "spike",
              .kind = KARST_MODEL,
              .model = model,
              .is_object = 1,
              .cells = 64};
    karst_body_state body{};
    const karst_piece_sink nothing{sizeof nothing};
    const karst_physics physics{sizeof physics,
                                &body,
                                &nothing,
                                [](void* user, const karst_body*, const karst_body_state* state) {
                                    *static_cast<karst_body_state*>(user) = *state;
                                },
                                [](void* user, const karst_body_state* state) {
                                    *static_cast<karst_body_state*>(user) = *state;
                                },
                                [](void*, std::uint32_t) {},
                                [](void* user, double, karst_state_fn report, void* context) {
                                    auto& state = *static_cast<karst_body_state*>(user);
                                    state.transform.position.x = 50;
                                    report(context, &state);
                                }};
    def.physics = &physics;
    open();
    karst_model_destroy(model);
    const karst_edit_result cut = dig({-0.3, -0.5, -0.3}, 0.7);
    ok(karst_world_finish_meshing(world));
    ok(karst_world_update(world, 0));
    std::set<int> kinds;
    auto note = [&](const karst_event* event) { kinds.insert(event->kind); };
    ok(karst_world_events(world, call<decltype(note)>, &note));
    EXPECT_THAT(kinds, testing::IsSupersetOf<int>(
                           {KARST_EVENT_EDITED, KARST_EVENT_CUE, KARST_EVENT_FRAGMENT}));
    int fragments = 0;
    auto check = [&](const karst_fragment* fragment) {
        ++fragments;
        EXPECT_NEAR(fragment->centre.x, 50, 1);
        EXPECT_EQ(fragment->amounts.items[0].voxels, cut.fell);
    };
    ok(karst_world_fragments(world, call<decltype(check)>, &check));
    EXPECT_EQ(fragments, 1);
    karst_world_destroy(std::exchange(world, nullptr));
}

TEST_F(CApi, AProtectedRegionStopsADigger) {
    open();
    const karst_digger_def rules{.size = sizeof rules};
    karst_digger* digger = nullptr;
    ok(karst_digger_create(world, &rules, "ann", &digger));
    ok(karst_digger_place(digger, {{0, 0.4, 0}, {0, 1.4, 0}, 0.4}, {0, 1.6, 0}));
    const karst_tool_request down{.size = sizeof down, .aim = {0, -1, 0}};
    ok(karst_world_protect(world, "yard", {}, {4, 4, 4}));
    EXPECT_EQ(karst_digger_use(digger, &down, nullptr), KARST_NOT_ALLOWED);
    ok(karst_world_unprotect(world, "yard"));
    EXPECT_EQ(karst_digger_use(digger, &down, nullptr), KARST_OK);
    karst_digger_destroy(digger);
}

TEST_F(CApi, AClientDigsAndSeesSmokeOverTheHostsTransport) {
    open();
    std::array<karst_transport*, 2> ends{};
    for (int i = 0; i < 2; ++i) {
        const karst_transport_def pipe{
            sizeof pipe, &ends[1 - i],
            [](void* other, std::uint32_t peer, std::int32_t channel, karst_bytes message) {
                karst_transport_received(*static_cast<karst_transport**>(other), peer, channel,
                                         message);
            },
            [](void* other, std::uint32_t peer, const char* reason) {
                karst_transport_disconnected(*static_cast<karst_transport**>(other), peer, reason);
            }};
        ok(karst_transport_create(&pipe, &ends[i]));
        ok(karst_transport_connected(ends[i], 1, "someone"));
    }
    const karst_server_def serving{sizeof serving};
    const karst_world_def joining{sizeof joining};
    karst_server* server = nullptr;
    karst_client* client = nullptr;
    ok(karst_server_create(world, ends[0], &serving, &server));
    ok(karst_client_create(ends[1], &joining, {}, &client));
    const karst_capsule body{{0, 0.4, 0}, {0, 1.4, 0}, 0.4};
    std::int64_t dug = 0;
    auto react = [&](const karst_net_event* event) {
        if (event->kind == KARST_JOINED)
            ok(karst_server_place(server, event->id, body, {0, 1.6, 0}));
        if (event->kind == KARST_REPLY) dug += event->result->dug;
    };
    const auto play = [&] {
        for (int i = 0; i < 20; ++i) {
            ok(karst_server_update(server, 0.2, call<decltype(react)>, &react));
            ok(karst_world_update(world, 0.2));
            ok(karst_client_update(client, 0.2, call<decltype(react)>, &react));
        }
    };
    play();
    const karst_tool_request request{sizeof request, KARST_DIG, {1, -1, 0}};
    const karst_cloud_def cloud{sizeof cloud, {0, 1, 0}};
    ok(karst_client_use(client, &request, nullptr));
    ok(karst_smoke_add(world, &cloud, nullptr));
    play();
    EXPECT_GT(dug, 0);
    EXPECT_EQ(hash_of(karst_client_world(client)), hash_of(world));
    std::int32_t is_blocked = 0;
    ok(karst_smoke_sight(karst_client_world(client), {-9, 1, 0}, {9, 1, 0}, nullptr, &is_blocked));
    EXPECT_EQ(is_blocked, 1);

    ok(karst_server_kick(server, 1, "enough"));
    EXPECT_EQ(karst_client_update(client, 0, nullptr, nullptr), KARST_NOT_ALLOWED);
    karst_client_destroy(client);
    karst_server_destroy(server);
    for (karst_transport* end : ends) karst_transport_destroy(end);
}

}  // namespace

}  // namespace karst::test
