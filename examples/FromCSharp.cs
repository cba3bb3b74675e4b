// Digs a hole from C#, and counts the triangles that come of it.
using System;
using Karst;

static class FromCSharp
{
    static int Main()
    {
        var field = new VolumeDef { Name = "field", Edges = new Vec3(32, 16, 32) };
        using (World world = World.Create(new WorldDef { Volumes = new[] { field } }))
        {
            var ball = new Shape { Radius = 2 };
            EditResult result = world.Edit(new Edit { Kind = Tool.Dig, Shapes = new[] { ball } });

            int triangles = 0;
            world.ViewerAdd(new ViewerDef());
            world.FinishMeshing();
            var sink = new PieceSink { Set = piece => triangles += piece.Indices.Length / 3 };
            world.TakeMeshes(sink);
            Console.WriteLine($"dug {result.Dug} voxels; {triangles} triangles");
            return result.Dug > 0 && triangles > 0 ? 0 : 1;
        }
    }
}
