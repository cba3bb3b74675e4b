// Digs a hole through the shared library, with declarations written by hand for release 1.
// A struct may stop after any field: its size tells Karst that the rest have their defaults.
using System;
using System.Runtime.InteropServices;

struct Vec3 { public double X, Y, Z; }
struct Transform { public Vec3 Position; public double X, Y, Z, W; }
struct Bytes { public IntPtr Data, Size; }
struct PieceId { public uint Volume; public int Level, X, Y, Z; }

struct WorldDef { public int Size; public Bytes Pack; }
struct VolumeDef { public int Size; public string Name; public int Kind; public Transform Transform; public Vec3 Edges; }
struct ViewerDef { public int Size; public Vec3 Position; }
struct Shape { public int Size, Kind; public Vec3 Centre; public double Radius; }
struct Edit { public int Size, Kind; public IntPtr Shapes, ShapeCount; }
struct EditResult { public int Size, Changed; public long Dug; }
struct Piece
{
    public int Size; public PieceId Id; public Transform Transform;
    public IntPtr VertexCount, IndexCount, SectionCount, Positions;
}
struct PieceSink { public int Size; public IntPtr User, Remove; public SetPiece Set; }

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
delegate void SetPiece(IntPtr user, ref Piece piece);

static class ReleasedStructs
{
    [DllImport("karst")] static extern IntPtr karst_last_error();
    [DllImport("karst")] static extern int karst_world_create(ref WorldDef def, out IntPtr world);
    [DllImport("karst")] static extern void karst_world_destroy(IntPtr world);
    [DllImport("karst")] static extern int karst_volume_add(IntPtr world, ref VolumeDef def, out uint id);
    [DllImport("karst")] static extern int karst_viewer_add(IntPtr world, ref ViewerDef def, out uint id);
    [DllImport("karst")] static extern int karst_world_edit(IntPtr world, ref Edit edit, ref EditResult result);
    [DllImport("karst")] static extern int karst_world_finish_meshing(IntPtr world);
    [DllImport("karst")] static extern int karst_world_take_meshes(IntPtr world, ref PieceSink sink);

    static void Check(int status)
    {
        if (status != 0) throw new Exception(Marshal.PtrToStringAnsi(karst_last_error()));
    }

    // Static, since Unity's IL2CPP calls back no other kind; there it needs [MonoPInvokeCallback].
    static long vertices;
    static void OnPiece(IntPtr user, ref Piece piece)
    {
        var positions = new float[3 * (int)piece.VertexCount];
        Marshal.Copy(piece.Positions, positions, 0, positions.Length);
        vertices += positions.Length / 3;
    }

    static unsafe int Main()
    {
        var def = new WorldDef { Size = sizeof(WorldDef) };
        var field = new VolumeDef { Size = Marshal.SizeOf<VolumeDef>(), Name = "field", Edges = new Vec3 { X = 32, Y = 16, Z = 32 } };
        var viewer = new ViewerDef { Size = sizeof(ViewerDef) };
        var ball = new Shape { Size = sizeof(Shape), Radius = 2 };
        var dig = new Edit { Size = sizeof(Edit), Shapes = (IntPtr)(&ball), ShapeCount = (IntPtr)1 };
        var result = new EditResult { Size = sizeof(EditResult) };
        var sink = new PieceSink { Size = Marshal.SizeOf<PieceSink>(), Set = OnPiece };

        IntPtr world;
        uint id;
        Check(karst_world_create(ref def, out world));
        Check(karst_volume_add(world, ref field, out id));
        Check(karst_world_edit(world, ref dig, ref result));
        Check(karst_viewer_add(world, ref viewer, out id));
        Check(karst_world_finish_meshing(world));
        Check(karst_world_take_meshes(world, ref sink));
        karst_world_destroy(world);
        Console.WriteLine("dug {0} voxels; {1} vertices", result.Dug, vertices);
        return result.Dug > 0 && vertices > 0 ? 0 : 1;
    }
}
