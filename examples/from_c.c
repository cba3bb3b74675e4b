// Digs a hole from C, and counts the triangles that come of it.
#include <stdio.h>

#include <karst/karst.h>

static void count_triangles(void* total, const karst_piece* piece) {
    *(size_t*)total += piece->index_count / 3;
}

int main(void) {
    const karst_volume_def field = {.size = sizeof field, .name = "field", .edges = {32, 16, 32}};
    const karst_world_def def = {.size = sizeof def, .volumes = &field, .volume_count = 1};
    const karst_viewer_def viewer = {.size = sizeof viewer};
    const karst_shape ball = {.size = sizeof ball, .radius = 2};
    const karst_edit dig = {
        .size = sizeof dig, .kind = KARST_DIG, .shapes = &ball, .shape_count = 1};

    size_t triangles = 0;
    const karst_piece_sink sink = {.size = sizeof sink, .user = &triangles, .set = count_triangles};
    karst_edit_result result = {.size = sizeof result};
    karst_world* world = NULL;
    const int failed = karst_world_create(&def, &world) || karst_world_edit(world, &dig, &result) ||
                       karst_viewer_add(world, &viewer, NULL) ||
                       karst_world_finish_meshing(world) || karst_world_take_meshes(world, &sink);
    if (failed) {
        fprintf(stderr, "%s\n", karst_last_error());
    } else {
        printf("dug %lld voxels; %zu triangles\n", (long long)result.dug, triangles);
    }
    karst_world_destroy(world);
    return failed || triangles == 0;
}
