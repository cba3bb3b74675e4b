#include <gmock/gmock.h>
#include <imgui.h>

#include "sandbox/edit/formula_box.hpp"
#include "support/must.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using namespace sandbox::edit;
using testing::HasSubstr;

constexpr std::string_view bare_field = "[[volume]]\nname = 'field'\nsize = [16, 16, 16]\n";

Level level_of_field() {
    const std::string file = source_path("scenes/test.toml");
    return must(Level::open(must(parse_scene(bare_field, file)), file, {}));
}

/// The box in an ImGui that draws nowhere.
class TypedFormula : public testing::Test {
protected:
    TypedFormula() {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {400, 400};
        io.DeltaTime = 0.1F;
        io.Fonts->Build();
        click({100, 20});
    }
    ~TypedFormula() override { ImGui::DestroyContext(); }

    void frames(int count) {
        for (; count > 0; --count) {
            ImGui::NewFrame();
            ImGui::SetNextWindowPos({0, 0});
            ImGui::SetNextWindowSize({400, 400});
            ImGui::Begin("inspector", nullptr, ImGuiWindowFlags_NoDecoration);
            ImGui::LogToClipboard();
            box.show({{"volume", 0}}, {"stone"});
            box.finish_frame();
            ImGui::LogFinish();
            ImGui::End();
            ImGui::Render();
        }
    }

    void click(ImVec2 at) {
        ImGui::GetIO().MousePos = at;
        for (const bool is_down : {false, true, false}) {
            ImGui::GetIO().MouseDown[0] = is_down;
            frames(2);
        }
    }

    /// And pauses.
    void type(const char* text) {
        ImGui::GetIO().AddInputCharactersUTF8(text);
        frames(6);
    }

    double height(double x = 0) { return must(context.world().ground_height(x, 0)).value(); }

    EditorContext context{level_of_field()};
    FormulaBox box{context};
};

TEST_F(TypedFormula, TheGroundFollowsAndStaysWhileTheTextIsWrong) {
    type("height = 2");
    EXPECT_NEAR(height(), 2, 0.02);
    type(" + oops");
    EXPECT_NEAR(height(), 2, 0.02);
    EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("Line 1, column 14: there is no value"));
    click({100, 300});
    EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("height = 2 + oops"));
    EXPECT_THAT(context.document().text(), HasSubstr("formula = \"height = 2\""));
}

TEST_F(TypedFormula, ARunOfTypingIsOneStep) {
    type("height = 1");
    type("\nheight = height + 2");
    EXPECT_NEAR(height(), 3, 0.02);
    EXPECT_THAT(context.document().text(), HasSubstr("'''\nheight = 1\nheight = height + 2'''"));
    click({100, 300});
    click({300, 45});
    type(" + 1");
    EXPECT_NEAR(height(), 4, 0.02);
    click({100, 300});

    context.undo();
    frames(1);
    EXPECT_NEAR(height(), 3, 0.02);
    EXPECT_THAT(ImGui::GetClipboardText(), testing::Not(HasSubstr("+ 1")));
    context.undo();
    EXPECT_EQ(context.document().text(), bare_field);
    EXPECT_EQ(context.text().undo_label(), "");
}

TEST_F(TypedFormula, SculptingOutlastsATextThatHasNoGround) {
    context.level().begin_stroke("Dig");
    must(context.world().edit(Dig{{Sphere{{4, 0, 0}, 2}}}));
    must(context.level().end_stroke());
    type("height = -20");
    type(" * 0");
    EXPECT_NEAR(height(), 0, 0.02);
    EXPECT_NEAR(height(4), -2, 0.1);
}

}  // namespace
}  // namespace karst::test
