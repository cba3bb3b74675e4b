#pragma once

#include <filesystem>
#include <karst/scene.hpp>
#include <karst/world.hpp>
#include <memory>

#include "sandbox/edit/level_to_edit.hpp"
#include "sandbox/frame.hpp"
#include "sandbox/render/camera.hpp"
#include "sandbox/render/quality.hpp"

namespace karst::sandbox {

/// The editor's side of the window.
class EditMode {
public:
    /// With no camera, it looks at the spawn, or else at all of the level.
    static Result<std::unique_ptr<EditMode>> open(LevelToEdit level, const WorldOptions& options,
                                                  const Quality& quality,
                                                  const std::optional<Camera>& camera = {});
    ~EditMode();

    enum class Wish { stay, play, quit };
    /// Takes the frame's events, and draws it. Only a fault of the window is an error.
    Result<Wish> frame(const Frame& frame);
    /// The level that the user has chosen to edit in place of this one, once.
    std::optional<LevelToEdit> take_next_level();

    /// The next frame wishes to play.
    void play_from_camera();
    /// Where the user wants to start in place of the spawn, once.
    std::optional<WorldPos> take_start();
    /// The scene as it would be read once saved.
    Result<Scene> playable();
    /// That its paths are relative to.
    const std::filesystem::path& text_file() const;
    /// As Level::version, once any stroke is finished.
    std::uint64_t version();
    const Camera& camera() const;
    bool is_saved() const;
    /// Offers to save, to discard or to stay. A later frame gives the answer.
    void ask_to_quit();
    /// Whether a dialog is open.
    bool is_asking() const;

private:
    struct Parts;
    explicit EditMode(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst::sandbox
