#include "c/handles.hpp"

namespace karst::c_api {
namespace {

Shape shape_of(const karst_shape& shape) {
    const WorldPos centre = point_of(shape.centre);
    const Vec3 edges = vector_of(shape.edges);
    const Rotation turn = rotation_of(shape.rotation);
    const Vec3 scale = edges == Vec3{} ? Vec3{1, 1, 1} : edges;
    switch (shape.kind) {
        case KARST_SHAPE_SPHERE: return Sphere{centre, shape.radius};
        case KARST_SHAPE_ELLIPSOID: return Ellipsoid{centre, edges / 2, turn};
        case KARST_SHAPE_BOX: return Box{centre, edges, turn};
        case KARST_SHAPE_CYLINDER: return Cylinder{centre, point_of(shape.end), shape.radius};
        case KARST_SHAPE_CAPSULE: return Capsule{centre, point_of(shape.end), shape.radius};
        case KARST_SHAPE_STAMP:
            return Stamp{need(shape.model, "the stamp's model").mesh, centre,
                         turn * Vec3{.x = scale.x}, turn * Vec3{.y = scale.y},
                         turn * Vec3{.z = scale.z}};
        default: refuse("there is no kind of shape " + std::to_string(shape.kind));
    }
}

Edit edit_of(const karst_edit& edit) {
    const std::vector<karst_shape> given = read_all(edit.shapes, edit.shape_count, "a shape");
    if (given.empty()) refuse("the edit has no shape");
    std::vector<Shape> shapes(given.size());
    std::ranges::transform(given, shapes.begin(), shape_of);
    const int power = edit.power != 0 ? edit.power : 1;
    switch (edit.kind) {
        case KARST_DIG: return Dig{shapes, power};
        case KARST_BUILD: return Build{shapes, text_of(edit.material)};
        case KARST_PAINT: return Paint{shapes, text_of(edit.material)};
        case KARST_EXPLODE: return Explosion{point_of(given[0].centre), given[0].radius, power};
        case KARST_SCULPT: break;
        default: refuse("there is no kind of edit " + std::to_string(edit.kind));
    }
    Sculpt sculpt{.brush = static_cast<Brush>(edit.brush),
                  .centre = point_of(given[0].centre),
                  .radius = given[0].radius,
                  .falloff = 1 - edit.hardness,
                  .material = text_of(edit.material),
                  .end = point_of(given[0].end)};
    set_if_given(sculpt.strength, edit.strength);
    set_if_given(sculpt.held, edit.held_seconds);
    return sculpt;
}

/// A wrong size is refused before anything changes.
template <class Change>
void report_to(karst_edit_result* result, Change&& change) {
    if (result != nullptr) size_of(result, "the result");
    const EditResult done = granted(change());
    if (result != nullptr) write(result, to_c(done), "the result");
}

void write_hit(karst_hit* out, const std::optional<Hit>& found) {
    const Hit hit = found.value_or(Hit{});
    write(out,
          {0, found.has_value(), to_c(hit.point), to_c(hit.normal), hit.distance, hit.volume.value,
           hit.material.value},
          "the hit");
}

}  // namespace

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_world_edit(karst_world* world, const karst_edit* edit,
                              karst_edit_result* result) {
    return guarded([&] {
        const karst_edit own = read(edit, "the edit");
        const auto author = own.author != 0 ? std::optional(AuthorId{own.author}) : std::nullopt;
        World& edited = world_of(world);
        report_to(result, [&] {
            if (own.kind == KARST_UNDO) return edited.undo(author);
            return own.kind == KARST_REDO ? edited.redo(author)
                                          : edited.edit(edit_of(own), {{own.volume}, {own.author}});
        });
    });
}

karst_status karst_world_protect(karst_world* world, const char* name, karst_transform place,
                                 karst_vec3 edges) {
    return guarded([&] {
        const Box box{point_of(place.position), vector_of(edges), rotation_of(place.rotation)};
        granted(world_of(world).protect({text_of(name), box}));
    });
}

karst_status karst_world_unprotect(karst_world* world, const char* name) {
    return guarded([&] { granted(world_of(world).unprotect(text_of(name))); });
}

karst_status karst_digger_create(karst_world* world, const karst_digger_def* def, const char* owner,
                                 karst_digger** digger) {
    return guarded([&] {
        karst_digger*& out = need(digger, "the place for the digger");
        out = new karst_digger{granted(
            world_of(world).add_digger(digger_of(read(def, "the digger")), text_of(owner)))};
    });
}

void karst_digger_destroy(karst_digger* digger) { delete digger; }

karst_status karst_digger_place(karst_digger* digger, karst_capsule body, karst_vec3 eye) {
    return guarded(
        [&] { granted(need(digger, "the digger").digger.place(capsule_of(body), point_of(eye))); });
}

karst_status karst_digger_use(karst_digger* digger, const karst_tool_request* request,
                              karst_edit_result* result) {
    return guarded([&] {
        report_to(result,
                  [&] { return need(digger, "the digger").digger.use(request_of(request)); });
    });
}

karst_status karst_digger_state(const karst_digger* digger, uint32_t* author, double* supply) {
    return guarded([&] {
        const Digger& own = need(digger, "the digger").digger;
        if (author != nullptr) *author = own.author().value;
        if (supply != nullptr) *supply = own.supply();
    });
}

karst_status karst_world_ray(const karst_world* world, karst_vec3 origin, karst_vec3 direction,
                             double max_distance, karst_hit* hit) {
    return guarded([&] {
        write_hit(
            hit,
            granted(world_of(world).ray({point_of(origin), vector_of(direction), max_distance})));
    });
}

karst_status karst_world_sweep(const karst_world* world, karst_capsule body, karst_vec3 motion,
                               karst_hit* hit) {
    return guarded([&] {
        write_hit(hit, granted(world_of(world).sweep(capsule_of(body), vector_of(motion))));
    });
}

karst_status karst_world_overlap(const karst_world* world, karst_capsule body, karst_hit* hit) {
    return guarded([&] {
        const std::optional<Overlap> found = granted(world_of(world).overlap(capsule_of(body)));
        write_hit(hit, found ? std::optional(Hit{found->point, found->normal, found->depth,
                                                 found->volume, found->material})
                             : std::nullopt);
    });
}

karst_status karst_world_sample(const karst_world* world, karst_vec3 point, karst_hit* hit) {
    return guarded([&] {
        const Sample sample = granted(world_of(world).sample(point_of(point)));
        write(hit,
              {0, sample.solid(), point, to_c(sample.normal), sample.distance, sample.volume.value,
               sample.material.value},
              "the hit");
    });
}
