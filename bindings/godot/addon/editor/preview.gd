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
	_line_material.albedo_color = Color(1.0, 0.25, 0.0)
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
	var outline: PackedVector3Array
	if toolbar.tool == Toolbar.Tool.TILES:
		outline = _square(volume as KarstTerrain, point)
	else:
		outline = _ring(world, point, normal, toolbar)
	if not start.is_empty() and toolbar.tool in [Toolbar.Tool.RAMP, Toolbar.Tool.TILES]:
		var first: Vector3 = start["point"]
		outline.append_array([point, first])
	show_lines(world, [outline])
	if toolbar.has_shape() and toolbar.shape():
		var shape := toolbar.shape() as Shape3D
		var mesh := shape.get_debug_mesh() if shape else toolbar.shape() as Mesh
		show_ghost(world, mesh, toolbar.shape_transform(point))


## Each strip is one line through its corners. They take the place of the last call's.
func show_lines(world: KarstWorld, strips: Array[PackedVector3Array]) -> void:
	_lines.clear_surfaces()
	if strips.all(func(strip: PackedVector3Array) -> bool: return strip.size() < 2):
		return
	_lines.surface_begin(Mesh.PRIMITIVE_LINES, _line_material)
	for strip in strips:
		for i in range(1, strip.size()):
			_lines.surface_add_vertex(strip[i - 1])
			_lines.surface_add_vertex(strip[i])
	_lines.surface_end()
	RenderingServer.instance_set_scenario(_line_instance, world.get_world_3d().scenario)


func show_ghost(world: KarstWorld, mesh: Mesh, place: Transform3D) -> void:
	RenderingServer.instance_set_base(_ghost_instance, mesh.get_rid())
	_ghost = mesh
	RenderingServer.instance_set_transform(_ghost_instance, place)
	RenderingServer.instance_set_scenario(_ghost_instance, world.get_world_3d().scenario)


## The edges of a box around the origin of [param place], for [method show_lines].
static func box(size: Vector3, place: Transform3D) -> Array[PackedVector3Array]:
	var edges: Array[PackedVector3Array] = []
	var corners := AABB(size / -2.0, size)
	for i in 8:
		for bit: int in [1, 2, 4]:
			if i & bit:
				var ends := PackedVector3Array([corners.get_endpoint(i), corners.get_endpoint(i ^ bit)])
				edges.append(place * ends)
	return edges


## A circle, or the square of an image, laid onto the ground.
static func _ring(
	world: KarstWorld, centre: Vector3, normal: Vector3, toolbar: Toolbar
) -> PackedVector3Array:
	var radius := toolbar.radius.value
	var up := Vector3.UP if normal.y > 0.5 or normal.is_zero_approx() else normal
	var frame := Quaternion(Vector3.UP, up)
	var ring := PackedVector3Array()
	for i in SEGMENTS + 1:
		var way := Vector3.RIGHT.rotated(Vector3.UP, TAU * i / SEGMENTS)
		if toolbar.has_image():
			way /= maxf(absf(way.x), absf(way.z))
			way = way.rotated(Vector3.UP, deg_to_rad(toolbar.turn.value))
		var on_circle := centre + frame * way * radius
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
