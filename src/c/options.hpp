#pragma once

#include "c/calls.hpp"

// The structs from C that both the library and the adapters read.

namespace karst::c_api {

inline QueryFilter filter_of(const karst_filter* given) {
    const karst_filter filter = read_or_default(given, "the filter");
    return {
        .volumes = converted(array_of(filter.volumes, filter.volume_count, "the volumes"),
                             [](std::uint32_t id) { return VolumeId{id}; }),
        .pass_through = texts_of(filter.pass_through, filter.pass_through_count, "the materials"),
        .plants = filter.ignores_plants == 0,
        .water = filter.hits_water != 0};
}

inline std::function<bool(double)> progress_of(karst_progress_fn progress, void* user) {
    if (progress == nullptr) return {};
    return [=](double fraction) { return progress(user, fraction) != 0; };
}

inline BakeOptions bake_options_of(const karst_bake_options* given) {
    const karst_bake_options own = read_or_default(given, "the options");
    BakeOptions options{.progress = progress_of(own.progress, own.user)};
    for (const karst_pack_file& file : array_of(own.files, own.file_count, "the files")) {
        if (!options.data.emplace(text_of(file.name), copy_of(file.content)).second)
            refuse("two files are called " + text_of(file.name));
    }
    return options;
}

inline void visit_files(karst_pack_file_fn visit, void* user,
                        const std::map<std::string, Bytes>& files) {
    visit_all(visit, user, files, [](const auto& file) {
        return karst_pack_file{file.first.c_str(), to_c(file.second)};
    });
}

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

inline std::shared_ptr<JobSystem> jobs_of(const karst_jobs* jobs) {
    return jobs != nullptr ? std::make_shared<HostJobs>(read(jobs, "the jobs")) : nullptr;
}

}  // namespace karst::c_api
