#include "c/definitions.hpp"
#include "c/lists.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct karst_record {
    karst::EditRecord record;
};

using namespace karst;
using namespace karst::c_api;

karst_status karst_world_edit(karst_world* world, const karst_edit* edit,
                              karst_edit_result* result) {
    return report_to(result, [&] {
        const karst_edit own = read(edit, "the edit");
        const auto author = own.author != 0 || own.skips_players != 0
                                ? std::optional(AuthorId{own.author})
                                : std::nullopt;
        if (own.kind == KARST_UNDO) return world_of(world).undo(author);
        if (own.kind == KARST_REDO) return world_of(world).redo(author);
        return world_of(world).edit(edit_of(own), {{own.volume}, {own.author}});
    });
}

karst_status karst_world_preview(const karst_world* world, const karst_edit* edit,
                                 karst_edit_result* result) {
    return report_to(result, [&] {
        const karst_edit own = read(edit, "the edit");
        return world_of(world).preview(edit_of(own), {{own.volume}, {own.author}});
    });
}

int64_t karst_total_voxels(karst_amounts amounts, const char* material) {
    if (amounts.items == nullptr) return 0;
    const std::string_view name = material != nullptr ? material : "";
    std::int64_t total = 0;
    for (const karst_amount& amount : std::span(amounts.items, amounts.count)) {
        if (name.empty() || (amount.material != nullptr && name == amount.material))
            total += amount.voxels;
    }
    return total;
}

karst_status karst_world_clear_history(karst_world* world) {
    return guarded([&] { world_of(world).clear_history(); });
}

karst_status karst_world_begin_record(karst_world* world) {
    return guarded([&] { granted(world_of(world).begin_record()); });
}

karst_status karst_world_end_record(karst_world* world, karst_record** record) {
    return answer(record, [&] { return new karst_record{granted(world_of(world).end_record())}; });
}

karst_status karst_world_apply(karst_world* world, const karst_record* record,
                               karst_flag is_backward, karst_edit_result* result) {
    return report_to(result, [&] {
        return world_of(world).apply(need(record, "the record").record,
                                     is_backward != 0 ? Direction::backward : Direction::forward);
    });
}

karst_status karst_record_is_empty(const karst_record* record, karst_flag* is_empty) {
    return answer(is_empty, [&] { return need(record, "the record").record.empty(); });
}

void karst_record_destroy(karst_record* record) { delete record; }

karst_status karst_volume_export_edits(const karst_world* world, uint32_t volume, uint32_t tile,
                                       karst_bytes_fn take, void* user) {
    return guarded(
        [&] { give_bytes(take, user, granted(world_of(world).export_edits({volume}, {tile}))); });
}

karst_status karst_volume_export_edits_task(const karst_world* world, uint32_t volume,
                                            uint32_t tile, karst_bytes_fn done, void* user,
                                            karst_background_task** task) {
    return answer(task, [&] {
        need(done, "the function");
        return new_task(world_of(world).export_edits_task({volume}, {tile}),
                        [=](const Bytes& edits) { give_bytes(done, user, edits); });
    });
}

karst_status karst_volume_import_edits(karst_world* world, uint32_t volume, karst_bytes edits,
                                       karst_edit_result* result) {
    return report_to(result,
                     [&] { return world_of(world).import_edits({volume}, view_of(edits)); });
}

karst_status karst_join_edits(const karst_bytes* parts, size_t count, karst_bytes_fn take,
                              void* user) {
    return guarded([&] {
        give_bytes(take, user, join_edits(converted(array_of(parts, count, "the parts"), copy_of)));
    });
}
