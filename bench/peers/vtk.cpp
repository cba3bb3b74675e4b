#include <SMP/Common/vtkSMPToolsAPI.h>
#include <vtkFloatArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include <algorithm>

#include "workloads.hpp"

namespace karst::bench {

void mesh_with_vtk(benchmark::State& state, Landform landform) {
    // What vtkSMPTools::SetBackend calls; its own header is not valid C++20 in VTK 9.1.
    vtk::detail::smp::vtkSMPToolsAPI::GetInstance().SetBackend("Sequential");
    std::vector<vtkSmartPointer<vtkImageData>> images;
    for (const SampleBlock& block : make_blocks(landform)) {
        const auto& image = images.emplace_back(vtkSmartPointer<vtkImageData>::New());
        image->SetDimensions(block_side, block_side, block_side);
        image->AllocateScalars(VTK_FLOAT, 1);
        std::ranges::transform(
            block, static_cast<float*>(image->GetScalarPointer()),
            [](std::int8_t sample) { return static_cast<float>(sample) + 0.5F; });
    }
    const vtkNew<vtkFlyingEdges3D> filter;
    filter->SetValue(0, 0);
    filter->ComputeNormalsOn();
    filter->ComputeGradientsOff();
    filter->ComputeScalarsOff();
    std::size_t triangles = 0;
    while (state.KeepRunning()) {
        for (const auto& image : images) {
            filter->SetInputData(image);
            filter->Update();
            triangles += static_cast<std::size_t>(filter->GetOutput()->GetNumberOfPolys());
        }
    }
    report_triangles(state, triangles, images.size());
}

}  // namespace karst::bench
