@tool
extends RefCounted
## Shows on the ground what a press of the mouse would reach.

const Toolbar := preload("toolbar.gd")
const SEGMENTS := 48

var _lines := ImmediateMesh.new()
var _line_material := StandardMaterial3D.new()
var _ghost_material := StandardMaterial3D.new()
var _ghost: Mesh
var _line_instance := RenderingServer.instance_create()
var _ghost_instance := RenderingServer.instance_create()


func _init() -> void:
	for material: StandardMaterial3D in [_line_material, _ghost_material]:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_line_material.albedo_color = Color(1.0, 0.85, 0.2)
	_line_material.no_depth_test = true
	_ghost_material.albedo_color = Color(1.0, 0.85, 0.2, 0.3)
	RenderingServer.instance_set_base(_line_instance, _lines.get_rid())
	RenderingServer.instance_geometry_set_material_override(
		_ghost_instance, _ghost_material.get_rid()
	)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_line_instance)
		RenderingServer.free_rid(_ghost_instance)


func hide() -> void:
	RenderingServer.instance_set_scenario(_line_instance, RID())
	RenderingServer.instance_set_scenario(_ghost_instance, RID())


## Each of the two aims may be empty. The second is that at which a stroke began.
func show_at(world: KarstWorld, toolbar: Toolbar, aim: Dictionary, start: Dictionary) -> void:
	hide()
	if aim.is_empty():
		return
	var point: Vector3 = aim["point"]
	var normal: Vector3 = aim["normal"]
	var volume: Node = aim["volume"]
	var outline := (
		_square(volume as KarstTerrain, point)
		if toolbar.tool == Toolbar.Tool.TILES
		else _ring(world, point, normal, toolbar.radius.value)
	)
	if not start.is_empty() and toolbar.tool in [Toolbar.Tool.RAMP, Toolbar.Tool.TILES]:
		var first: Vector3 = start["point"]
		outline.append_array([point, first])
	_lines.clear_surfaces()
	if outline.is_empty():
		return
	_lines.surface_begin(Mesh.PRIMITIVE_LINE_STRIP, _line_material)
	for corner in outline:
		_lines.surface_add_vertex(corner)
	_lines.surface_end()
	var scenario := world.get_world_3d().scenario
	RenderingServer.instance_set_scenario(_line_instance, scenario)
	if toolbar.has_shape() and toolbar.shape():
		var shape := toolbar.shape() as Shape3D
		var mesh := shape.get_debug_mesh() if shape else toolbar.shape() as Mesh
		RenderingServer.instance_set_base(_ghost_instance, mesh.get_rid())
		_ghost = mesh
		RenderingServer.instance_set_transform(_ghost_instance, toolbar.shape_transform(point))
		RenderingServer.instance_set_scenario(_ghost_instance, scenario)


## A circle, laid onto the ground.
static func _ring(
	world: KarstWorld, centre: Vector3, normal: Vector3, radius: float
) -> PackedVector3Array:
	var up := Vector3.UP if normal.y > 0.5 or normal.is_zero_approx() else normal
	var frame := Quaternion(Vector3.UP, up)
	var ring := PackedVector3Array()
	for i in SEGMENTS + 1:
		var on_circle := centre + frame * Vector3(radius, 0, 0).rotated(Vector3.UP, TAU * i / SEGMENTS)
		var hit := world.ray(on_circle + up * radius, -up, 6.0 * radius)
		var point: Vector3 = hit["point"] if hit.get("distance") else on_circle
		ring.append(point)
	return ring


static func _square(terrain: KarstTerrain, point: Vector3) -> PackedVector3Array:
	var corners := PackedVector3Array()
	if not terrain or not terrain.tiling:
		return corners
	var square: Vector2i = terrain.tile_at(point).get("square", Vector2i.ZERO)
	for i in 5:
		var corner := (Vector2(square) + Vector2(0.5, 0.5).rotated(i * PI / 2)) * terrain.tiling.size
		corners.append(terrain.to_global(Vector3(corner.x, terrain.to_local(point).y, corner.y)))
	return corners
