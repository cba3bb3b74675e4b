#include <karst/generator.hpp>

#include "c/handles.hpp"

namespace karst::c_api {
namespace {

karst_bytes key_of(std::string_view key) { return {key.data(), key.size()}; }

class HostStorage final : public Storage {
public:
    explicit HostStorage(const karst_storage& calls) : calls_(calls) {
        if (calls.get == nullptr || calls.scan == nullptr || calls.commit == nullptr)
            refuse("the storage lacks one of its functions");
    }

    Result<std::optional<Bytes>> get(std::string_view key) override {
        std::optional<Bytes> value;
        const auto keep = [](void* context, karst_bytes bytes) {
            const auto* first = static_cast<const std::byte*>(bytes.data);
            static_cast<std::optional<Bytes>*>(context)->emplace(first, first + bytes.size);
        };
        if (auto done = outcome(calls_.get(calls_.user, key_of(key), keep, &value)); !done)
            return done.error();
        return value;
    }

    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        struct Scanning {
            const Visitor& visitor;
            Result<> result;
        } scanning{visit};
        const auto pass_on = [](void* context, karst_bytes key, karst_bytes value) {
            auto& [visitor, result] = *static_cast<Scanning*>(context);
            if (result)
                result = visitor({static_cast<const char*>(key.data), key.size},
                                 {static_cast<const std::byte*>(value.data), value.size});
            return result ? KARST_OK : status_of(result.error().code);
        };
        const karst_status status = calls_.scan(calls_.user, key_of(prefix), pass_on, &scanning);
        return scanning.result ? outcome(status) : scanning.result;
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> /*leases*/) override {
        std::vector<karst_write> listed;
        listed.reserve(writes.size());
        for (const auto& [key, value] : writes)
            listed.push_back({key_of(key), value ? to_c(*value) : karst_bytes{}, !value});
        return outcome(calls_.commit(calls_.user, listed.data(), listed.size()));
    }

private:
    static Result<> outcome(karst_status status) {
        if (status == KARST_OK) return {};
        return Error{status == KARST_CORRUPT_DATA ? ErrorCode::corrupt_data : ErrorCode::io,
                     "the host's storage failed with status " + std::to_string(status)};
    }

    karst_storage calls_;
};

class HostJobs final : public JobSystem {
public:
    explicit HostJobs(const karst_jobs& calls) : calls_(calls) {
        need(calls.submit, "the jobs' submit");
    }

    int worker_count() const override { return std::max(calls_.worker_count, 1); }
    void submit(std::function<void()> job) override {
        using Job = std::function<void()>;
        calls_.submit(
            calls_.user, [](void* held) { (*std::unique_ptr<Job>(static_cast<Job*>(held)))(); },
            new Job(std::move(job)));
    }

private:
    karst_jobs calls_;
};

karst_body_state state_for_c(const BodyState& state) {
    return {sizeof(karst_body_state), state.id.value,   to_c(state.transform),
            to_c(state.velocity),     to_c(state.spin), static_cast<int>(state.mode)};
}

class HostPhysics final : public Physics {
public:
    explicit HostPhysics(const karst_physics& calls)
        : calls_(calls), ground_(read(calls.ground, "the physics' ground")) {
        if (calls.set_body == nullptr || calls.set_state == nullptr ||
            calls.remove_body == nullptr || calls.step == nullptr)
            refuse("the physics lacks one of its functions");
    }

    void apply(const MeshBatch& ground) override { hand_over(ground, ground_); }
    void set_body(const Body& body, const BodyState& state) override {
        std::vector<std::uint32_t> sizes;
        std::vector<karst_vec3> points;
        for (const std::vector<Vec3>& hull : body.hulls) {
            sizes.push_back(static_cast<std::uint32_t>(hull.size()));
            for (const Vec3 point : hull) points.push_back(to_c(point));
        }
        const karst_body shape{sizeof shape,         sizes.size(),       sizes.data(),
                               points.data(),        body.mass,          body.friction,
                               to_c(body.centre),    to_c(body.moments), to_c(body.products),
                               body.collision_layer, body.is_cosmetic};
        const karst_body_state first = state_for_c(state);
        calls_.set_body(calls_.user, &shape, &first);
    }
    void set_state(const BodyState& state) override {
        const karst_body_state next = state_for_c(state);
        calls_.set_state(calls_.user, &next);
    }
    void remove_body(VolumeId id) override { calls_.remove_body(calls_.user, id.value); }
    std::vector<BodyState> step(double seconds) override {
        std::vector<BodyState> states;
        const auto keep = [](void* context, const karst_body_state* given) {
            guarded([&] {
                const karst_body_state state = read(given, "the body's state");
                static_cast<std::vector<BodyState>*>(context)->push_back(
                    {{state.id},
                     transform_of(state.transform),
                     vector_of(state.velocity),
                     vector_of(state.spin),
                     state.mode == KARST_RESTING ? BodyState::Mode::resting
                                                 : BodyState::Mode::moving});
            });
        };
        calls_.step(calls_.user, seconds, keep, &states);
        return states;
    }

private:
    karst_physics calls_;
    karst_piece_sink ground_;
};

class HostGenerator final : public Generator {
public:
    explicit HostGenerator(const karst_generator& calls) : calls_(calls) {
        need(calls.generate, "the generator's function");
    }

    void generate(const Points& points) const override {
        static_assert(sizeof(MaterialId) == 1);
        const auto& [xs, ys, zs, density, material] = points;
        calls_.generate(calls_.user, xs.data(), xs.size(), ys.data(), ys.size(), zs.data(),
                        zs.size(), density.data(),
                        reinterpret_cast<std::uint8_t*>(material.data()));
    }

private:
    karst_generator calls_;
};

}  // namespace

Hosted::Hosted(const karst_world_def& def) {
    if (def.storage != nullptr)
        storage = std::make_unique<HostStorage>(read(def.storage, "the storage"));
    if (def.jobs != nullptr) jobs = std::make_unique<HostJobs>(read(def.jobs, "the jobs"));
    if (def.physics != nullptr)
        physics = std::make_unique<HostPhysics>(read(def.physics, "the physics"));
    options = {
        .threads = def.threads,
        .jobs = jobs.get(),
        .storage = storage.get(),
        .saves = {.on_layout_change =
                      def.migrates != 0 ? LayoutChange::migrate : LayoutChange::refuse},
        .mesh_output = {def.has_weights != 0 ? MeshMaterials::weights : MeshMaterials::sections,
                        def.is_z_up != 0 ? UpAxis::z : UpAxis::y,
                        def.is_left_handed != 0 ? Handedness::left : Handedness::right,
                        def.is_clockwise != 0 ? Winding::clockwise : Winding::counter_clockwise},
        .visuals = def.has_no_visuals == 0,
        .collision = def.has_no_collision == 0,
        .physics = physics.get(),
        .debris = def.has_no_debris == 0};
    set_if_given(options.mesh_output.units_per_metre, def.units_per_metre);
    for (const karst_generator& calls :
         read_all(def.generators, def.generator_count, "a generator")) {
        const std::shared_ptr<const Generator> generator = std::make_shared<HostGenerator>(calls);
        options.generators[text_of(calls.name)] = [generator](const VolumeDef&,
                                                              std::span<const MaterialDef>) {
            return Result(generator);
        };
    }
}

}  // namespace karst::c_api
