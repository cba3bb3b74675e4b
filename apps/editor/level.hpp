#pragma once

#include <filesystem>
#include <functional>
#include <karst/scene.hpp>
#include <karst/world.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "editor/document.hpp"

namespace karst::editor {

class GroundFollower;
class PlantedPlants;

/// A scene that is being edited: its text, a world that shows it, and one history of both. Volumes
/// are known by name, since most changes give them a new id. Types of interior are volumes here,
/// and nothing falls. After each step the water is as a new game would find it, and the things and
/// planted plants that stood on the ground stand on it again.
class Level {
public:
    /// `scene` is what was read from `file`, which need not exist.
    static Result<Level> open(Scene scene, std::filesystem::path file, const WorldOptions& options);

    /// The same for the level's life. Edit it only within a stroke.
    World& world() { return world_; }
    const Document& document() const { return state_->document; }
    /// As the text has it, with no sculpting.
    const Scene& scene() const { return state_->scene; }
    const std::filesystem::path& file() const { return file_; }
    /// The file that the paths in its text are relative to.
    const std::filesystem::path& text_file() const { return state_->file; }
    /// None if the scene has no such volume.
    std::optional<Place> place_of(std::string_view volume) const;
    /// How the scene names a file.
    std::string name_for(const std::filesystem::path& file) const;

    using Patch = std::function<Result<>(Document&)>;
    /// One step that changes the text. The world follows, and sculpting is kept: resampled or
    /// renamed with its volume. The volume `reread` is made again even if its keys are the same,
    /// as for a file that has changed. On an error nothing has changed.
    Result<> change(std::string label, const Patch& patch, std::string_view reread = {});
    /// The same for a patch that adds volumes. Each gets the sculpting of the original of its name.
    Result<> add_copies(std::string label, const Patch& patch,
                        std::span<const VolumeDef> originals);

    /// All that is done to the world between the two is one step: edits, plants and tiles. Any
    /// other call that changes the level ends a stroke.
    void begin_stroke(std::string label);
    Result<> end_stroke();
    /// One step, which also resets an object.
    Result<> clear_sculpting(std::string_view volume);

    Result<> undo();
    Result<> redo();
    /// The label of what each would do; empty if there is nothing.
    std::string undo_label() const { return done_.empty() ? std::string() : done_.back().label; }
    std::string redo_label() const {
        return undone_.empty() ? std::string() : undone_.back().label;
    }
    /// The labels of all steps, the oldest first. Those past `steps_done` are undone.
    std::vector<std::string> history() const;
    std::size_t steps_done() const { return done_.size(); }
    /// Undoes or redoes until that many are done.
    Result<> go_to_step(std::size_t count);
    /// The same whenever the level is back at the same step. It is 0 before the first.
    std::uint64_t version() const { return done_.empty() ? 0 : done_.back().serial; }

    bool is_saved() const {
        return !stroke_ && (done_.empty() ? 0 : done_.back().serial) == saved_at_;
    }
    /// Writes the text, and the sculpting into a folder beside it: all of that or none.
    Result<> save() { return save_as(file_); }
    Result<> save_as(const std::filesystem::path& file);
    /// The scene as it would be read once saved.
    Result<Scene> playable();

private:
    struct State {
        Document document;
        Scene scene;
        std::filesystem::path file;  ///< That its paths are relative to.
    };
    struct Step {
        std::string label;
        std::uint64_t serial = 0;
        std::shared_ptr<const State> before, after;
        std::vector<VolumeDef> gone, come;  ///< Each with its sculpting.
        EditRecord record, replanting;
        std::shared_ptr<const PlantedPlants> planted;  ///< Before it, if they were listed.
    };
    struct Stroke {
        std::string label;
        WorldView before;
        std::uint64_t hash = 0;
        std::int64_t plants = 0;  ///< That were planted or removed before it.
    };
    /// What a step makes anew besides the volumes whose keys differ.
    struct Remake {
        std::string_view reread;
        std::span<const VolumeDef> originals;
    };

    Level(World world, std::shared_ptr<const State> state, Generators generators)
        : world_(std::move(world)),
          generators_(std::move(generators)),
          state_(std::move(state)),
          file_(state_->file) {}

    Result<std::shared_ptr<const State>> patched(const Patch& patch) const;
    Result<> make_step(std::string label, const Patch& patch, Remake remake);
    Result<> follow(Step& step, Remake remake, PlantedPlants& plants);
    Result<> take_up(Step& step, const VolumeDef& def, const std::string& model, bool is_same,
                     PlantedPlants& plants);
    /// Before a step that changes only a volume's splines, goes back to how it was before the last
    /// run of such steps. So the sculpting that they cut away comes back where they no longer lie.
    Result<> revert_splines(const Step& step, const std::string& volume, PlantedPlants& plants);
    Result<> list_planted();
    /// Puts things and plants back on the ground, once the world has the rest of the step.
    Result<> settle(Step& step, const GroundFollower& follower, PlantedPlants& plants,
                    bool is_stroke);
    Result<> settle_stroke(Step& step, const Stroke& stroke, PlantedPlants& plants);
    Result<> replay(const Step& step, Direction direction);
    Result<> show_scene();
    Result<> refill_water();
    void add(Step step);

    World world_;
    Generators generators_;
    std::shared_ptr<const State> state_;
    std::filesystem::path file_;
    std::optional<Stroke> stroke_;
    std::shared_ptr<const PlantedPlants> planted_;  ///< Null until a step needs them listed.
    std::vector<Step> done_, undone_;
    std::uint64_t last_serial_ = 0, saved_at_ = 0;
};

/// Finishes a save that was cut short. Call it before the scene is read.
Result<> finish_interrupted_save(const std::filesystem::path& file);

}  // namespace karst::editor
