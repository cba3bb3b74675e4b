#include "calls.hpp"

namespace karst::web {
namespace {

struct ErosionHandle : Handled {
    explicit ErosionHandle(Erosion begun) : erosion(std::move(begun)) {}
    Erosion erosion;
};

Erosion erosion_of(const Input& in) { return handled<ErosionHandle>(in["erosion"])->erosion; }

Output begin_erosion(const Input& in) {
    const Input given = in["options"];
    ErosionOptions options;
    given["depth"].read(options.depth);
    given["spacing"].read(options.spacing);
    given["sediment"].read(options.sediment);
    given["angle"].read(options.angle);
    given["material"].read(options.material);
    given["seed"].read(options.seed);
    if (given["region"]) options.region = given["region"].bounds();
    return add_handle(std::make_shared<ErosionHandle>(
        granted(world_of(in)->begin_erosion(in["volume"].id<VolumeId>(), options))));
}

Output finish_erosion(const Input& in) {
    AuthorId author;
    in["author"].read(author);
    return granted(world_of(in)->finish_erosion(erosion_of(in), author));
}

}  // namespace

Calls erosion_calls() {
    return {
        {"begin_erosion", begin_erosion},
        {"finish_erosion", finish_erosion},
        {"erosion_step", [](const Input& in) -> Output { return granted(erosion_of(in).step()); }},
        {"erosion_progress", [](const Input& in) -> Output { return erosion_of(in).progress(); }},
    };
}

}  // namespace karst::web
