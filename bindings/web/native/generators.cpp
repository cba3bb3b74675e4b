#include "generators.hpp"

#include <algorithm>

#include <karst/noise.hpp>

#include "calls.hpp"
#include "definitions.hpp"

namespace karst::web {
namespace {

class ScriptGenerator final : public Generator {
public:
    explicit ScriptGenerator(const val& script)
        : generate_(script["generate"]), holds_(script["holds"]) {}

    // It works on copies, since views of the module's memory go blank when that grows.
    void generate(const Points& points) const override {
        const Output density = typed_array<float>(points.density);
        const Output material = typed_array<std::uint8_t>(points.material);
        generate_(object_of({{"xs", typed_array<double>(points.xs)},
                             {"ys", typed_array<double>(points.ys)},
                             {"zs", typed_array<double>(points.zs)},
                             {"density", density},
                             {"material", material}})
                      .value);
        auto* const ids = reinterpret_cast<std::uint8_t*>(points.material.data());
        val(emscripten::typed_memory_view(points.density.size(), points.density.data()))
            .call<void>("set", density.value);
        val(emscripten::typed_memory_view(points.material.size(), ids))
            .call<void>("set", material.value);
    }

    Holds holds(Vec3 min, Vec3 max) const override {
        if (holds_.isUndefined()) return Holds::either;
        const val answer = holds_(Output(min).value, Output(max).value);
        if (answer.strictlyEquals(val("air"))) return Holds::air;
        return answer.strictlyEquals(val("rock")) ? Holds::rock : Holds::either;
    }

private:
    val generate_, holds_;
};

std::vector<double> read_coordinates(const Input& in) {
    std::vector all = in.numbers<double>();
    if (!std::ranges::all_of(all, [](double at) { return std::abs(at) <= 1e15; }))
        in.refuse("numbers within 1e15 of 0");
    return all;
}

Output with_noise(const Input& in) {
    const std::vector xs = read_coordinates(in["grid"]["xs"]);
    const std::vector ys = read_coordinates(in["grid"]["ys"]);
    const std::vector zs = read_coordinates(in["grid"]["zs"]);
    std::vector out = in["out"].numbers<float>();
    if (1.0 * xs.size() * ys.size() * zs.size() != out.size())
        in["out"].refuse("one number for each point of the grid");
    const auto amplitude = static_cast<float>(in["amplitude"].number());
    if (!out.empty()) add_noise(in["seed"].seed(), xs, ys, zs, amplitude, out);
    return typed_array<float>(out);
}

}  // namespace

Generators read_generators(const Input& in) {
    Generators generators;
    for (const Input& item : in.items()) {
        generators[item["name"].text()] =
            [set_up = item["setUp"].value()](
                const VolumeDef& volume,
                std::span<const MaterialDef> palette) -> Result<std::shared_ptr<const Generator>> {
            const val script = set_up(fields_of(volume).value, palette_of(palette).value);
            if (script.isUndefined()) return Error{.message = "the generator's set-up has failed"};
            return std::shared_ptr<const Generator>(std::make_shared<ScriptGenerator>(script));
        };
    }
    return generators;
}

Calls generator_calls() { return {{"add_noise", with_noise}}; }

}  // namespace karst::web
