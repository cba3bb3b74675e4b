#pragma once

#include <filesystem>
#include <karst/scene.hpp>
#include <karst/world.hpp>
#include <memory>

#include "sandbox/frame.hpp"
#include "sandbox/render/camera.hpp"
#include "sandbox/render/quality.hpp"

namespace karst::sandbox {

/// The editor's side of the window.
class EditMode {
public:
    /// `scene` is what was read from `file`, which need not exist.
    static Result<std::unique_ptr<EditMode>> open(Scene scene, std::filesystem::path file,
                                                  const WorldOptions& options,
                                                  const Quality& quality, const Camera& camera);
    ~EditMode();

    enum class Wish { stay, play, quit };
    /// Takes the frame's events, and draws it. Only a fault of the window is an error.
    Result<Wish> frame(const Frame& frame);

    /// The scene as it would be read once saved.
    Result<Scene> playable();
    const Camera& camera() const;
    bool is_saved() const;
    /// Offers to save, to discard or to stay. A later frame gives the answer.
    void ask_to_quit();
    /// Whether that question is still open.
    bool is_asking() const;

private:
    struct Parts;
    explicit EditMode(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst::sandbox
