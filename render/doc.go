// Package render is what a game draws with. It needs no window and no cgo: a
// [Frame] records calls, and a [Renderer] shows them.
//
// Steps write a [Smooth] value, and frames read it between steps:
//
//	b.pos.Set(t.N, b.pos.Get().Add(velocity.Mul(t.DT))) // in Step
//	f.Circle(b.pos.At(f), 20, render.White)             // in Draw
//
// The rest, in brief:
//
//	shapes    Frame.Clear, Circle, Ring, Rect, RoundRect, Outline, Line, Polygon
//	sprites   LoadTexture, NewTexture, Frame.Sprite, Triangles
//	text      Frame.Text, TextIn, SetFont, LoadFont, Font.Measure, MeasureIn, WithFallbacks, Has
//	2D state  Frame.SetCamera, ResetCamera, SetLayer, SetBlend, PushClip; Screen
//	3D        Frame.SetCamera3D, SetLight, Mesh, Pose; NewMesh, Cube, Sphere
//	shaders   LoadShader, Shader.Set, Watch, Frame.SetShader, PostProcess
//	targets   NewTarget, Frame.SetTarget
//	blur      Frame.SetShutter, Moving
//	loading   Frame.Rehearse
//	raw GL    Frame.Raw, Raw3D
//
// Textures, fonts, meshes, shaders and targets can be made at any time, and on
// any goroutine. Once drawn, each belongs to the goroutine that draws.
package render
