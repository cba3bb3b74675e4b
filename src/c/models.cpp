#include "c/definitions.hpp"

namespace karst::c_api {
namespace {

Finish finish_of(const karst_finish& def) {
    Finish finish{.name = text_of(def.name)};
    set_if_given(finish.colour, colour_of(def.colour));
    if (def.image.size != 0) finish.image = std::make_shared<const Bytes>(copy_of(def.image));
    return finish;
}

Skin skin_of(const karst_model_def& def, const TriangleMesh& mesh) {
    Skin skin{.vertices = std::vector<Skin::Vertex>(def.vertex_count),
              .indices = mesh.indices,
              .triangle_finishes = std::vector<std::uint16_t>(def.index_count / 3)};
    for (std::size_t i = 0; i < def.vertex_count; ++i) {
        Skin::Vertex& vertex = skin.vertices[i];
        vertex.position = {def.positions[3 * i], def.positions[3 * i + 1],
                           def.positions[3 * i + 2]};
        if (def.uvs != nullptr) vertex.uv = {def.uvs[2 * i], def.uvs[2 * i + 1]};
        if (def.colours != nullptr) std::copy_n(def.colours + 4 * i, 4, vertex.colour.begin());
    }
    if (def.finishes != nullptr)
        std::copy_n(def.finishes, skin.triangle_finishes.size(), skin.triangle_finishes.begin());
    skin.finishes =
        converted(read_all(def.finish_defs, def.finish_def_count, "a finish"), finish_of);
    skin.finishes.resize(
        std::max<std::size_t>(skin.finishes.size(), std::ranges::max(skin.triangle_finishes) + 1U));
    return skin;
}

void give_mesh(const TriangleMesh& mesh, karst_model_fn take, void* user) {
    const std::vector<Float3> positions = converted(mesh.positions, [](Vec3 v) {
        return Float3{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
    });
    const karst_model_def given{sizeof given, numbers_in<float>(positions), positions.size(),
                                mesh.indices.data(), mesh.indices.size()};
    take(user, &given);
}

void give_skin(const Skin& skin, karst_model_fn take, void* user) {
    const auto positions = converted(skin.vertices, std::mem_fn(&Skin::Vertex::position));
    const auto uvs = converted(skin.vertices, std::mem_fn(&Skin::Vertex::uv));
    const auto colours = converted(skin.vertices, std::mem_fn(&Skin::Vertex::colour));
    const auto finishes = converted(skin.finishes, finish_for_c);
    const karst_model_def given{sizeof given,
                                numbers_in<float>(positions),
                                positions.size(),
                                skin.indices.data(),
                                skin.indices.size(),
                                numbers_in<float>(uvs),
                                numbers_in<std::uint8_t>(colours),
                                skin.triangle_finishes.data(),
                                finishes.data(),
                                finishes.size()};
    take(user, &given);
}

}  // namespace

karst_finish finish_for_c(const Finish& finish) {
    const auto [red, green, blue] = finish.colour;
    const bool is_black = red == 0 && green == 0 && blue == 0;
    return {sizeof(karst_finish),
            finish.name.c_str(),
            {is_black ? KARST_ZERO : red, green, blue},
            finish.image ? to_c(*finish.image) : karst_bytes{}};
}

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_model_create(const karst_model_def* def, karst_model** model) {
    return guarded([&] {
        const karst_model_def own = read(def, "the model");
        if (own.index_count == 0 || own.index_count % 3 != 0)
            refuse("a model has three indices for each triangle, and at least one of those");
        const std::span<const std::uint32_t> indices =
            array_of(own.indices, own.index_count, "the indices");
        const std::span<const float> numbers =
            array_of(own.positions, 3 * own.vertex_count, "the positions");
        TriangleMesh mesh{std::vector<Vec3>(numbers.size() / 3), {indices.begin(), indices.end()}};
        for (std::size_t i = 0; i < mesh.positions.size(); ++i)
            mesh.positions[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
        auto made = std::make_unique<karst_model>();
        if (own.uvs != nullptr || own.colours != nullptr || own.finishes != nullptr ||
            own.finish_def_count != 0)
            made->skin = std::make_shared<const Skin>(skin_of(own, mesh));
        made->mesh = std::make_shared<const TriangleMesh>(std::move(mesh));
        karst_model*& out = need(model, "the place for the model");
        out = made.release();
    });
}

void karst_model_destroy(karst_model* model) { delete model; }

karst_status karst_model_create_box(karst_model** model) {
    return answer(model, [] { return new karst_model{TriangleMesh::box()}; });
}

karst_status karst_model_create_ellipsoid(karst_model** model) {
    return answer(model, [] { return new karst_model{TriangleMesh::ellipsoid()}; });
}

karst_status karst_model_read(const karst_model* model, karst_model_fn take, void* user) {
    return guarded([&] {
        need(take, "the function");
        if (need(model, "the model").skin) return give_skin(*model->skin, take, user);
        give_mesh(*model->mesh, take, user);
    });
}
