#include "sandbox/play/controls.hpp"

#include <gmock/gmock.h>

#include "apps/sandbox/fixture.hpp"

namespace karst::sandbox {
namespace {

using KeyFile = test::SandboxFixture;

/// One of SDL's virtual ones, plugged in.
class Gamepad : public testing::Test {
protected:
    void SetUp() override {
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
        ASSERT_EQ(SDL_Init(SDL_INIT_GAMECONTROLLER), 0) << SDL_GetError();
        index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
        pad = SDL_JoystickOpen(index);
        ASSERT_NE(pad, nullptr) << SDL_GetError();
        tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    }
    void TearDown() override {
        controls = {};
        SDL_Quit();
    }

    PlayerInput frame() {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) controls.take(event);
        return controls.finish_frame(0.1);
    }
    PlayerInput press(SDL_GameControllerButton button, Uint8 state = SDL_PRESSED) {
        SDL_JoystickSetVirtualButton(pad, button, state);
        return frame();
    }
    PlayerInput tilt(SDL_GameControllerAxis axis, Sint16 value) {
        SDL_JoystickSetVirtualAxis(pad, axis, value);
        return frame();
    }

    Controls controls;
    SDL_Joystick* pad = nullptr;
    int index = 0;
};

TEST_F(Gamepad, WalksLooksAndDigsUntilItIsUnplugged) {
    EXPECT_EQ(tilt(SDL_CONTROLLER_AXIS_LEFTY, -3000).ahead, 0);
    EXPECT_EQ(tilt(SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN).ahead, 1);
    EXPECT_GT(tilt(SDL_CONTROLLER_AXIS_RIGHTX, 20000).turn_right, 0);
    EXPECT_TRUE(tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX).has(Action::use));
    EXPECT_TRUE(frame().holds(Action::use));
    EXPECT_EQ(controls.device(), Device::gamepad);

    SDL_JoystickDetachVirtual(index);
    const PlayerInput intent = frame();
    EXPECT_FALSE(intent.holds(Action::use));
    EXPECT_EQ(intent.ahead, 0);
}

TEST_F(Gamepad, BackGivesAButtonItsSecondActionAndRebindingSwaps) {
    EXPECT_THAT(press(SDL_CONTROLLER_BUTTON_B).pressed, testing::ElementsAre(Action::grenade));
    press(SDL_CONTROLLER_BUTTON_B, SDL_RELEASED);
    press(SDL_CONTROLLER_BUTTON_BACK);
    EXPECT_THAT(press(SDL_CONTROLLER_BUTTON_B).pressed, testing::ElementsAre(Action::smoke));

    controls.await({{Action::jump, Device::gamepad}});
    EXPECT_THAT(press(SDL_CONTROLLER_BUTTON_Y).pressed, testing::IsEmpty());
    EXPECT_EQ(controls.bindings().label(Action::jump, Device::gamepad), "Back + Y");
    EXPECT_EQ(controls.bindings().label(Action::boulder, Device::gamepad), "A");
}

TEST_F(KeyFile, KeepsEveryKeyAndRefusesWhatIsNone) {
    for (const char* key : {"\\", "'", "Keypad #", "Wheel up"}) {
        Bindings bindings;
        bindings.bind(Action::jump, Device::keyboard, key);
        ASSERT_TRUE(bindings.write(folder() / "keys.toml"));
        const Result<Bindings> read = Bindings::read(folder() / "keys.toml");
        ASSERT_TRUE(read) << read.error().message;
        EXPECT_EQ(read->input(Action::jump, Device::keyboard), key);
    }
    for (const char* text : {"keyboard.jump = 'Spase'", "gamepad.jump = 'Space'",
                             "keyboard.leap = 'J'", "[mouse]", "="}) {
        write("keys.toml", text);
        EXPECT_FALSE(Bindings::read(folder() / "keys.toml")) << text;
    }
}

}  // namespace
}  // namespace karst::sandbox
