#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "console/console.hpp"

namespace karst::test {

/// A console on a local world, whose ground is flat stone at height 0.
class ConsoleFixture : public testing::Test {
protected:
    using Json = nlohmann::json;

    ConsoleFixture() { open(""); }

    /// `more` goes on from the ground's keys.
    void open(const std::string& more) {
        const Result<Scene> scene = parse_scene(
            "[[material]]\nname = 'stone'\n[[material]]\nname = 'gold'\n"
            "[[material]]\nname = 'red clay'\n"
            "[[volume]]\nname = 'ground'\nsize = [64, 32, 64]\nfill = 'stone'\n" +
                more,
            "scene.toml");
        if (!scene) throw std::runtime_error(scene.error().message);
        auto opened = game::open_local({.scene = *scene});
        if (!opened) throw std::runtime_error(opened.error().message);
        console_.reset();
        session_ = *std::move(opened);
        console_.emplace(*session_, console::Format::json);
    }

    Json ask(const std::string& line) { return Json::parse(console_->run(line).value().text); }

    /// The same for a command that must succeed.
    Json order(const std::string& line) {
        Json answer = ask(line);
        if (answer.at("ok") != true) throw std::runtime_error(line + ": " + answer.dump());
        return answer;
    }

    /// The code of a refusal.
    std::string refusal(const std::string& line) { return ask(line).value("code", "none"); }
    bool solid(const std::string& point) { return order("solid " + point).at("solid"); }
    std::string material(const std::string& point) {
        return order("solid " + point).value("material", "air");
    }
    double height(const std::string& x, const std::string& z) {
        return order("ray " + x + " 15 " + z + " 0 -1 0").at("point").at(1);
    }
    std::uint64_t hash() { return session_->world().hash(); }

private:
    std::unique_ptr<game::Session> session_;
    std::optional<console::Console> console_;
};

}  // namespace karst::test
