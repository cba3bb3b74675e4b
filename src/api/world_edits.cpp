#include <karst/world.hpp>

#include "api/world_parts.hpp"

namespace karst {

Result<EditResult> World::edit(const Edit& edit, const EditOptions& options) {
    Result<EditResult> result = parts_->as_authority([&] {
        return options.author ? parts_->diggers.edit(edit, options)
                              : parts_->editor.edit(edit, options.volume);
    });
    if (const auto* blast = std::get_if<Explosion>(&edit); blast != nullptr && result)
        parts_->clouds.open_hole(detail::hole_of(*blast));
    return result;
}

Result<EditResult> World::preview(const Edit& edit, const EditOptions& options) const {
    return parts_->read([&] {
        return options.author ? parts_->diggers.preview(edit, options)
                              : parts_->editor.preview(edit, options.volume);
    });
}

Result<EditResult> World::write_voxels(VolumeId volume, const VoxelData& voxels) {
    return parts_->as_authority([&] { return parts_->editor.write(volume, voxels); });
}

Result<EditResult> World::reset(VolumeId volume) {
    return parts_->as_authority([&] { return parts_->editor.reset(volume); });
}

Result<EditResult> World::undo(std::optional<AuthorId> author) {
    return parts_->as_authority([&] {
        return author ? parts_->diggers.step(Direction::backward, *author)
                      : parts_->editor.undo({}, {});
    });
}

Result<EditResult> World::redo(std::optional<AuthorId> author) {
    return parts_->as_authority([&] {
        return author ? parts_->diggers.step(Direction::forward, *author)
                      : parts_->editor.redo({}, {});
    });
}

void World::clear_history() {
    parts_->editor.history().forget([](const detail::History::Step&) { return true; });
}

Result<> World::begin_record() {
    return parts_->as_authority([&] { return parts_->editor.begin_record(); });
}

Result<EditRecord> World::end_record() {
    auto recording = parts_->editor.end_record();
    if (!recording) return recording.error();
    EditRecord record;
    record.recording_ = std::move(*recording);
    return record;
}

Result<EditResult> World::apply(const EditRecord& record, Direction direction) {
    return parts_->as_authority([&] {
        return record.empty() ? EditResult{} : parts_->editor.apply(*record.recording_, direction);
    });
}

Result<Digger> World::add_digger(const DiggerDef& def, std::string_view owner) {
    const auto author = parts_->as_authority([&] { return parts_->diggers.add(def, owner); });
    if (!author) return author.error();
    return Digger(parts_->self, *author);
}

std::string World::owner_of(AuthorId author) const { return parts_->players.owner_of(author); }

Result<> World::protect(const ProtectedRegion& region) {
    return parts_->as_authority([&] { return parts_->regions.add(region); });
}

Result<> World::unprotect(std::string_view name) {
    return parts_->as_authority([&] { return parts_->regions.remove(name); });
}

Result<std::vector<ProtectedRegion>> World::protected_regions() const {
    if (parts_->is_replica)
        return Error{ErrorCode::not_authority, "only the server knows the protected regions"};
    return parts_->regions.all();
}

Result<> World::set_characters(std::span<const Capsule> bodies) {
    return parts_->editor.characters().set_others(bodies);
}

Result<> World::set_tool(VolumeId volume, const ToolShape& tool) {
    return parts_->as_authority([&] { return parts_->volumes.set_tool(volume, tool); });
}

}  // namespace karst
