#include "sandbox/effects/effects.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

#include <gtest/gtest.h>

#include "sandbox/effects/chips.hpp"
#include "sandbox/effects/mixer.hpp"
#include "sandbox/effects/sound_bank.hpp"
#include "sandbox/effects/synthesized_sounds.hpp"
#include "sandbox/effects/wav_file.hpp"
#include "sandbox/render/draw_list.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

namespace karst::sandbox {
namespace {

constexpr double effect_step = 1.0 / 60;

float peak_of(std::span<const float> samples, std::size_t first = 0, std::size_t stride = 1) {
    float peak = 0;
    for (std::size_t i = first; i < samples.size(); i += stride)
        peak = std::max(peak, std::abs(samples[i]));
    return peak;
}

/// Half a second in 16 bits. The first channel stays at a half, and the others are silent.
void write_wav(const std::filesystem::path& file, int rate, int channels) {
    std::ofstream out(file, std::ios::binary);
    const auto put = [&](int value, int bytes) {
        for (int i = 0; i < bytes; ++i) out.put(static_cast<char>(value >> (8 * i)));
    };
    const int count = rate / 2 * channels;
    out << "RIFF";
    put(36 + 2 * count, 4);
    out << "WAVEfmt ";
    for (const int word :
         {16, 1 | channels << 16, rate, 2 * rate * channels, 2 * channels | 16 << 16})
        put(word, 4);
    out << "data";
    put(2 * count, 4);
    for (int i = 0; i < count; ++i) put(i % channels == 0 ? 16384 : 0, 2);
}

class EffectsTest : public testing::Test {
protected:
    EffectsTest() { setenv("SDL_AUDIODRIVER", "absent", 1); }
    ~EffectsTest() override { unsetenv("SDL_AUDIODRIVER"); }

    void edit(const Edit& change) {
        ASSERT_TRUE(world.edit(change));
        world.update(effect_step);
    }

    std::vector<Prop> show(Effects& effects, bool shows_tool = false) {
        std::vector<Prop> props;
        effects.update(world, camera, effect_step, shows_tool, props);
        world.update(effect_step);
        return props;
    }

    World world =
        *World::create({.volumes = {{.name = "field", .base = Terrain{}, .fill = "gold"}}});
    Camera camera;
    test::ScratchFolder scratch;
    std::ostringstream log;
};

TEST_F(EffectsTest, AScenesKeysAreReadAndChecked) {
    const auto parse = [](const std::string& keys) {
        return parse_scene("[effects]\n" + keys + "\n[[volume]]\nname = 'a'", "a.toml");
    };
    const auto scene = parse(
        "chips = {count = 3, lifetime = 9, model = 'box'}\ntool_model = ''\nvolume = 0.5\n"
        "sounds = {blast = ['a.wav'], dig = ['sand'], build = ['snow']}");
    ASSERT_TRUE(scene) << scene.error().message;
    const EffectsDef& def = scene->effects;
    EXPECT_EQ(
        std::tie(def.chip_count, def.chip_lifetime, def.chip_model, def.tool_model, def.volume),
        std::make_tuple(3, 9, "box", "", 0.5));
    EXPECT_EQ(
        def.blast_sounds.at(0) + def.fallback_sounds.dig.at(0) + def.fallback_sounds.build.at(0),
        "a.wavsandsnow");
    EXPECT_FALSE(parse("chips.lifetime = 0"));
    EXPECT_FALSE(parse("volume = 2"));
}

TEST_F(EffectsTest, TheBuiltInSceneNamesNoFileAndItsPatchLiesOnItsYard) {
    const auto valley = read_scene(test::source_path("scenes/valley.toml"));
    ASSERT_TRUE(valley) << valley.error().message;
    const auto scene = parse_scene(valley->text, scratch.path() / "valley.toml");
    ASSERT_TRUE(scene) << scene.error().message;
    const auto made = World::create(scene->layout);
    ASSERT_TRUE(made) << made.error().message;
    const Volume yard = *made->volume("yard");
    const WorldPos middle = yard.def().position;
    EXPECT_NEAR(**made->ground_height(middle.x, middle.z, {.volumes = {yard.id()}}),
                std::ranges::max(scene->ground->positions, {}, &Vec3::y).y, 0.02);
}

TEST_F(EffectsTest, WithNoDeviceADigThrowsChipsOfItsMaterialForTheirLifetime) {
    Effects effects({.chip_count = 5, .chip_lifetime = 0.5, .chip_model = "box"}, {});
    edit(Dig{{Sphere{{}, 1}}});
    const std::vector<Prop> props = show(effects);
    ASSERT_EQ(props.size(), 5);
    EXPECT_EQ(props[0].model, "box");
    EXPECT_GT(props[0].colour[0], 2 * props[0].colour[2]);
    for (int i = 0; i < 30; ++i) show(effects);
    EXPECT_TRUE(show(effects).empty());
}

TEST_F(EffectsTest, RockThatIsAboutToBreakShedsChips) {
    world = *World::create({.materials = {{.name = "chalk", .strength = Strength{0.1, 1}}},
                            .volumes = {{.name = "beam",
                                         .base = Block{},
                                         .size = {12, 1, 1},
                                         .collapse = {.faces = {Face::min_x}}}}});
    Effects effects({.chip_count = 5, .volume = 0}, {});
    edit(Dig{{Sphere{{5, 0.5, 0}, 0.6}}});
    for (int i = 0; i < 100 && world.events().stress.empty(); ++i) world.update(effect_step);
    ASSERT_FALSE(world.events().stress.empty());
    const std::size_t of_the_dig = 5 * world.events().cues.size();
    EXPECT_GE(show(effects).size(), of_the_dig + 5);
}

TEST_F(EffectsTest, ChipsBounceAndRestUntilTheirGroundIsDug) {
    Chips chips({.chip_lifetime = 20});
    chips.scatter({.normal = {.y = 1}}, {});
    std::vector<double> falling(chips.all().size());
    std::set<std::size_t> bounced;
    for (int step = 0; step < 300; ++step) {
        chips.update(world, effect_step);
        for (std::size_t i = 0; i < falling.size(); ++i) {
            if (falling[i] < 0 && chips.all()[i].velocity.y > 0) bounced.insert(i);
            falling[i] = chips.all()[i].velocity.y;
        }
    }
    EXPECT_GT(bounced.size(), falling.size() / 2);
    const auto is_lying = [](const Chip& chip) {
        return chip.is_resting && std::abs(chip.transform.position.y) < 0.15;
    };
    EXPECT_EQ(std::ranges::count_if(chips.all(), is_lying), bounced.size());
    edit(Dig{{Sphere{{}, 8}}});
    for (int step = 0; step < 30; ++step) chips.update(world, effect_step);
    EXPECT_TRUE(std::ranges::none_of(chips.all(), is_lying));
}

TEST_F(EffectsTest, BlastsThrowMoreAndFasterUpToACap) {
    Chips dug({}), blasted({});
    dug.scatter({}, {});
    dug.scatter({.kind = Cue::Kind::build}, {});
    blasted.scatter({.kind = Cue::Kind::blast}, {});
    EXPECT_EQ(dug.all().size(), EffectsDef{}.chip_count);
    EXPECT_GT(blasted.all().size(), 2 * dug.all().size());
    EXPECT_GT(length(blasted.all()[0].velocity), length(dug.all()[0].velocity));
    for (int i = 0; i < 50; ++i) blasted.scatter({.kind = Cue::Kind::blast}, {});
    EXPECT_EQ(blasted.all().size(), Chips::max_chips);
}

TEST_F(EffectsTest, TheToolFollowsTheCameraAndSwingsBack) {
    Effects effects({}, {});
    EXPECT_TRUE(show(effects).empty());
    camera.look_along({1, 2, 3});
    const auto tip = [&] { return show(effects, true).at(0).transform.to_world({.y = 0.6}); };
    const WorldPos resting = tip();
    EXPECT_GT(dot(resting - camera.eye, camera.forward()), 0.5);
    EXPECT_GT(dot(resting - camera.eye, camera.right()), 0.2);
    effects.swing();
    for (int i = 0; i < 4; ++i) tip();
    EXPECT_GT(dot(tip() - resting, camera.forward()), 0.2);
    for (int i = 0; i < 30; ++i) tip();
    EXPECT_EQ(tip(), resting);
}

TEST_F(EffectsTest, MadeSoundsDifferAndBeginAndEndInSilence) {
    std::set<Samples> all;
    for (const std::string_view name : made_sound_names()) {
        for (const Cue::Kind kind : {Cue::Kind::dig, Cue::Kind::build}) {
            for (const Sound& take : make_sounds(name, kind)) {
                EXPECT_NEAR(peak_of(*take), 0.7, 0.301) << name;
                EXPECT_EQ(std::pair(take->front(), take->back()), std::pair(0.0F, 0.0F)) << name;
                all.insert(*take);
            }
        }
    }
    EXPECT_EQ(all.size(), 8 * 2 * 4);
}

TEST_F(EffectsTest, NoSoundComesTwiceRunning) {
    SoundBank bank({}, {}, log);
    std::set<Sound> heard;
    Sound last;
    for (int i = 0; i < 50; ++i) {
        const Sound sound = bank.pick(Cue::Kind::dig, {.name = "snow"});
        EXPECT_NE(sound, std::exchange(last, sound));
        heard.insert(sound);
    }
    EXPECT_EQ(heard.size(), 4);
    EXPECT_FALSE(heard.contains(bank.pick(Cue::Kind::dig, {.name = "cheese"})));
    EXPECT_TRUE(heard.contains(bank.pick(Cue::Kind::dig, {.look = {.texture = "snow"}})));
    EXPECT_EQ(log.str(), "");
}

TEST_F(EffectsTest, AWavMayHaveAnyRateAndChannels) {
    for (const auto& [rate, channels] : {std::pair(8000, 1), {44'100, 2}, {96'000, 10}}) {
        write_wav(scratch.path() / "a.wav", rate, channels);
        const auto samples = read_wav(scratch.path() / "a.wav");
        ASSERT_TRUE(samples) << samples.error().message;
        EXPECT_NEAR(static_cast<double>(samples->size()), sample_rate * 0.5, 200);
        EXPECT_NEAR(samples->at(10'000), 0.5 / channels, 0.01);
    }
}

TEST_F(EffectsTest, ABadFileIsLoggedOnceAndFallsBack) {
    write_wav(scratch.path() / "good.wav", sample_rate, 1);
    std::ofstream(scratch.path() / "bad.wav") << "RIFF";
    SoundBank bank({.blast_sounds = {"good.wav"}, .fallback_sounds = {.dig = {"good.wav"}}},
                   scratch.path(), log);
    const Sound good = bank.pick(Cue::Kind::blast, {});
    EXPECT_EQ(good->at(100), 0.5F);
    const MaterialDef clay{.sounds = {{"bad.wav", "gone.wav", "ston"}, {"bad.wav"}}};
    for (int i = 0; i < 3; ++i) EXPECT_EQ(bank.pick(Cue::Kind::dig, clay), good);
    EXPECT_NE(bank.pick(Cue::Kind::build, clay), good);
    EXPECT_EQ(std::ranges::count(log.str(), '\n'), 3) << log.str();
}

TEST_F(EffectsTest, TheMixerPansFadesAndNeverClips) {
    const auto sound = std::make_shared<const Samples>(100, 0.5F);
    Mixer mixer;
    Samples out(400);
    mixer.play(sound, hear(camera, {4, 0, 0}, 4));
    mixer.mix(out);
    const float near = peak_of(out, 1, 2);
    EXPECT_GT(near, 3 * peak_of(out, 0, 2));
    EXPECT_EQ(peak_of(out, 200), 0);
    mixer.play(sound, hear(camera, {-40, 0, 0}, 4));
    mixer.mix(out);
    EXPECT_NEAR(peak_of(out, 0, 2), near / 10, 1e-4);
    for (int i = 0; i < 100; ++i) mixer.play(sound, {1, 1});
    mixer.mix(out);
    EXPECT_NEAR(peak_of(out), 0.95, 0.051);
}

TEST_F(EffectsTest, ADigReachesTheDeviceOnItsSide) {
    const std::filesystem::path file = scratch.path() / "heard.raw";
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", file.c_str(), 1);
    Effects effects({}, {});
    edit(Dig{{Sphere{{4, 0, 0}, 1}}});
    show(effects);
    Samples heard;
    for (int tries = 0; tries < 1000 && peak_of(heard) < 0.1F; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        heard.resize(file_size(file) / sizeof(float));
        std::ifstream(file, std::ios::binary)
            .read(reinterpret_cast<char*>(heard.data()), std::ssize(heard) * 4);
    }
    EXPECT_GT(peak_of(heard, 1, 2), 2 * peak_of(heard, 0, 2));
}

}  // namespace
}  // namespace karst::sandbox
