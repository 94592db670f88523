/* Every state by name: of passes, of samplers, and of Direct3D 10's three state objects. */
#include <stddef.h>

#include "effect/states.h"

/* clang-format off */
#define SETS(what) SCRIM_PASS_SETS_##what
#define VALUE(name, type, target, field, sets) {name, &state_##type, TARGET_##target, offsetof(pass_values, field), sets}
#define RASTERIZER(name, type, field, sets) VALUE(name, type, RASTERIZER, rasterizer.field, sets)
#define DEPTH(name, type, field, sets) VALUE(name, type, DEPTH_STENCIL, depth_stencil.field, sets)
#define STENCIL9(name, type, field) VALUE(name, type, STENCIL9, field, SETS(STENCIL))
#define BLEND9(name, type, field) VALUE(name, type, BLEND9, field, SETS(BLEND))
#define LEGACY(name, type, field, sets) VALUE(name, type, LEGACY, legacy.field, sets)
#define FIXED(name, type, field, sets) {name, &state_##type, TARGET_FIXED, offsetof(scrim_fixed_state, field), sets}
#define LIGHT(name, type, field) \
    {name, &state_##type, TARGET_FIXED, offsetof(scrim_fixed_state, lights[0].field), 0, SCRIM_MAX_LIGHTS, sizeof(scrim_light)}
#define STAGE(name, type, field) \
    {name, &state_##type, TARGET_FIXED, offsetof(scrim_fixed_state, field), 0, SCRIM_MAX_TEXTURE_STAGES, sizeof(scrim_texture_stage)}
#define SAMPLER(name, type, field, sets) \
    {name, &state_##type, TARGET_SAMPLER, offsetof(sampler_values, field), sets, SCRIM_MAX_SAMPLERS}
#define TARGET(name, type, field, all) \
    {name, &state_##type, TARGET_BLEND, offsetof(pass_values, blend.targets[0].field), 0, SCRIM_MAX_TARGETS, sizeof(scrim_target_blend), all}
#define SHADER(name, stage) {name, &state_shader, TARGET_SHADER, stage}
#define CHECKED(name, type) {name, &state_##type, TARGET_NOTHING, .indices = UINT32_MAX}
#define IGNORED(name) CHECKED(name, ignored)
#define UNSUPPORTED(name) CHECKED(name, unsupported)
#define CONSTANTS(stage) \
    UNSUPPORTED(stage "Constant"), UNSUPPORTED(stage "Constant1"), UNSUPPORTED(stage "Constant2"), \
    UNSUPPORTED(stage "Constant3"), UNSUPPORTED(stage "Constant4"), UNSUPPORTED(stage "ConstantB"), \
    UNSUPPORTED(stage "ConstantI"), UNSUPPORTED(stage "ConstantF")

const state_row effect_pass_states[] = {
    SHADER("VertexShader", SCRIM_STAGE_VERTEX),
    SHADER("GeometryShader", SCRIM_STAGE_GEOMETRY),
    SHADER("PixelShader", SCRIM_STAGE_PIXEL),
    SHADER("HullShader", SCRIM_STAGE_COUNT),
    SHADER("DomainShader", SCRIM_STAGE_COUNT),
    SHADER("ComputeShader", SCRIM_STAGE_COUNT),

    VALUE("RasterizerState", rasterizer_object, RASTERIZER, rasterizer, SETS(CULL) | SETS(FILL)),
    VALUE("DepthStencilState", depth_stencil_object, DEPTH_STENCIL, depth_stencil,
          SETS(DEPTH_TEST) | SETS(DEPTH_WRITE) | SETS(STENCIL)),
    DEPTH("DS_StencilRef", stencil_ref, stencil_ref, SETS(STENCIL)),
    VALUE("BlendState", blend_object, BLEND, blend, SETS(BLEND) | SETS(ALPHA_TO_COVERAGE)),
    VALUE("AB_BlendFactor", float4, BLEND, blend_factor, 0),
    VALUE("AB_SampleMask", bits, BLEND, sample_mask, 0),

    RASTERIZER("CullMode", cull, cull, SETS(CULL)),
    RASTERIZER("FillMode", fill, wireframe, SETS(FILL)),
    RASTERIZER("DepthBias", depth_bias9, depth_bias, 0),
    RASTERIZER("SlopeScaleDepthBias", float, slope_scaled_depth_bias, 0),
    RASTERIZER("ScissorTestEnable", flag, scissor_enable, 0),

    DEPTH("ZEnable", not_flag, depth_disable, SETS(DEPTH_TEST)),
    DEPTH("ZFunc", comparison, depth_func, SETS(DEPTH_TEST)),
    DEPTH("ZWriteEnable", not_flag, depth_write_disable, SETS(DEPTH_WRITE)),
    STENCIL9("StencilEnable", flag, depth_stencil.stencil_enable),
    STENCIL9("StencilRef", stencil_ref, depth_stencil.stencil_ref),
    STENCIL9("StencilMask", stencil_mask, depth_stencil.stencil_read_mask),
    STENCIL9("StencilWriteMask", stencil_mask, depth_stencil.stencil_write_mask),
    STENCIL9("StencilFunc", comparison, depth_stencil.front.func),
    STENCIL9("StencilFail", stencil_op, depth_stencil.front.fail_op),
    STENCIL9("StencilZFail", stencil_op, depth_stencil.front.depth_fail_op),
    STENCIL9("StencilPass", stencil_op, depth_stencil.front.pass_op),
    STENCIL9("TwoSidedStencilMode", flag, two_sided_stencil),
    STENCIL9("Ccw_StencilFunc", comparison, ccw_stencil.func),
    STENCIL9("Ccw_StencilFail", stencil_op, ccw_stencil.fail_op),
    STENCIL9("Ccw_StencilZFail", stencil_op, ccw_stencil.depth_fail_op),
    STENCIL9("Ccw_StencilPass", stencil_op, ccw_stencil.pass_op),

    BLEND9("AlphaBlendEnable", flag, blend.targets[0].enable),
    BLEND9("SrcBlend", blend, blend.targets[0].src),
    BLEND9("DestBlend", blend, blend.targets[0].dest),
    BLEND9("BlendOp", blend_op, blend.targets[0].op),
    BLEND9("SeparateAlphaBlendEnable", flag, separate_alpha),
    BLEND9("SrcBlendAlpha", blend, alpha_blend.src_alpha),
    BLEND9("DestBlendAlpha", blend, alpha_blend.dest_alpha),
    BLEND9("BlendOpAlpha", blend_op, alpha_blend.op_alpha),
    VALUE("ColorWriteEnable", write_mask, BLEND9, blend.targets[0].write_mask, 0),
    VALUE("ColorWriteEnable1", write_mask, BLEND9, blend.targets[1].write_mask, 0),
    VALUE("ColorWriteEnable2", write_mask, BLEND9, blend.targets[2].write_mask, 0),
    VALUE("ColorWriteEnable3", write_mask, BLEND9, blend.targets[3].write_mask, 0),
    VALUE("BlendFactor", color, BLEND, blend_factor, 0),
    VALUE("MultiSampleMask", bits, BLEND, sample_mask, 0),
    VALUE("SRGBWriteEnable", flag, SRGB9, srgb_write, 0),

    VALUE("AlphaTestEnable", flag, LEGACY, alpha_test, SETS(ALPHA_TEST)),
    VALUE("AlphaFunc", comparison, LEGACY, alpha_func, SETS(ALPHA_TEST)),
    LEGACY("AlphaRef", alpha_ref, alpha_ref, SETS(ALPHA_TEST)),
    LEGACY("ShadeMode", shade, flat_shading, 0),
    LEGACY("FogEnable", flag, fog_enable, SETS(FOG)),
    LEGACY("FogColor", rgb, fog_color, SETS(FOG)),
    LEGACY("FogTableMode", fog_mode, fog_table_mode, SETS(FOG)),
    LEGACY("FogStart", float, fog_start, SETS(FOG)),
    LEGACY("FogEnd", float, fog_end, SETS(FOG)),
    LEGACY("FogDensity", float, fog_density, SETS(FOG)),
    LEGACY("PointSpriteEnable", flag, point_sprite, 0),
    LEGACY("PointSize", float, point_size, 0),
    LEGACY("PointSize_Min", float, point_size_min, 0),
    LEGACY("PointSize_Max", float, point_size_max, 0),
    LEGACY("ClipPlaneEnable", clip_planes, clip_plane_mask, 0),

    {"WorldTransform", &state_matrix, TARGET_FIXED, offsetof(scrim_fixed_state, world), .indices = 1},
    FIXED("ViewTransform", matrix, view, 0),
    FIXED("ProjectionTransform", matrix, projection, 0),
    FIXED("Lighting", lighting, lighting, 0),
    FIXED("Ambient", color, ambient, 0),
    FIXED("SpecularEnable", flag, specular_enable, 0),
    FIXED("LocalViewer", not_flag, local_viewer_disable, 0),
    FIXED("NormalizeNormals", flag, normalize_normals, 0),
    FIXED("ColorVertex", not_flag, color_vertex_disable, 0),
    FIXED("DiffuseMaterialSource", color_source, diffuse_source, 0),
    FIXED("SpecularMaterialSource", color_source, specular_source, 0),
    FIXED("AmbientMaterialSource", color_source, ambient_source, 0),
    FIXED("EmissiveMaterialSource", color_source, emissive_source, 0),
    FIXED("MaterialDiffuse", color, material.diffuse, SETS(MATERIAL)),
    FIXED("MaterialAmbient", color, material.ambient, SETS(MATERIAL)),
    FIXED("MaterialSpecular", color, material.specular, SETS(MATERIAL)),
    FIXED("MaterialEmissive", color, material.emissive, SETS(MATERIAL)),
    FIXED("MaterialPower", float, material.power, SETS(MATERIAL)),
    FIXED("TextureFactor", color, texture_factor, 0),
    FIXED("FogVertexMode", fog_mode, vertex_fog, SETS(FOG)),
    FIXED("RangeFogEnable", flag, range_fog, SETS(FOG)),
    FIXED("PointScaleEnable", flag, point_scale_enable, 0),
    FIXED("PointScale_A", float, point_scale[0], 0),
    FIXED("PointScale_B", float, point_scale[1], 0),
    FIXED("PointScale_C", float, point_scale[2], 0),

    {"LightEnable", &state_flag, TARGET_LIGHTS9, offsetof(pass_values, light_enabled), 0, SCRIM_MAX_LIGHTS, sizeof(bool)},
    {"LightType", &state_light_type, TARGET_LIGHTS9, offsetof(pass_values, light_types), 0, SCRIM_MAX_LIGHTS,
     sizeof(scrim_light_type)},
    LIGHT("LightDiffuse", color, diffuse),
    LIGHT("LightSpecular", color, specular),
    LIGHT("LightAmbient", color, ambient),
    LIGHT("LightPosition", float3, position),
    LIGHT("LightDirection", float3, direction),
    LIGHT("LightRange", float, range),
    LIGHT("LightAttenuation0", float, attenuation[0]),
    LIGHT("LightAttenuation1", float, attenuation[1]),
    LIGHT("LightAttenuation2", float, attenuation[2]),
    LIGHT("LightTheta", float, theta),
    LIGHT("LightPhi", float, phi),
    LIGHT("LightFalloff", float, falloff),

    STAGE("ColorOp", texture_op, stages[0].color.op),
    STAGE("ColorArg0", texture_arg, stages[0].color.arg0),
    STAGE("ColorArg1", texture_arg, stages[0].color.arg1),
    STAGE("ColorArg2", texture_arg, stages[0].color.arg2),
    STAGE("AlphaOp", texture_op, stages[0].alpha.op),
    STAGE("AlphaArg0", texture_arg, stages[0].alpha.arg0),
    STAGE("AlphaArg1", texture_arg, stages[0].alpha.arg1),
    STAGE("AlphaArg2", texture_arg, stages[0].alpha.arg2),
    STAGE("ResultArg", result_arg, stages[0].result_to_temp),
    STAGE("Constant", color, stages[0].constant),
    STAGE("TexCoordIndex", coordinates, stages[0].coordinates),
    STAGE("TextureTransform", matrix, stages[0].transform),
    STAGE("TextureTransformFlags", transform_flags, stages[0]),
    SAMPLER("Sampler", sampler, desc, SETS(TEXTURES)),

    /* These change nothing that scrim draws, or serve only a feature that is refused below. */
    IGNORED("DitherEnable"), IGNORED("LastPixel"), IGNORED("Clipping"), IGNORED("MultiSampleAntialias"),
    IGNORED("AntialiasedLineEnable"), IGNORED("DebugMonitorToken"), IGNORED("PatchEdgeStyle"), IGNORED("PatchSegments"),
    IGNORED("PositionDegree"), IGNORED("NormalDegree"), IGNORED("MinTessellationLevel"), IGNORED("MaxTessellationLevel"),
    IGNORED("AdaptiveTess_X"), IGNORED("AdaptiveTess_Y"), IGNORED("AdaptiveTess_Z"), IGNORED("AdaptiveTess_W"),
    IGNORED("EnableAdaptiveTessellation"), IGNORED("TweenFactor"), IGNORED("FVF"), IGNORED("SoftwareVertexProcessing"),
    IGNORED("BumpEnvMat00"), IGNORED("BumpEnvMat01"), IGNORED("BumpEnvMat10"), IGNORED("BumpEnvMat11"),
    IGNORED("BumpEnvLScale"), IGNORED("BumpEnvLOffset"),
    IGNORED("Wrap0"), IGNORED("Wrap1"), IGNORED("Wrap2"), IGNORED("Wrap3"), IGNORED("Wrap4"), IGNORED("Wrap5"),
    IGNORED("Wrap6"), IGNORED("Wrap7"), IGNORED("Wrap8"), IGNORED("Wrap9"), IGNORED("Wrap10"), IGNORED("Wrap11"),
    IGNORED("Wrap12"), IGNORED("Wrap13"), IGNORED("Wrap14"), IGNORED("Wrap15"),

    CHECKED("VertexBlend", vertex_blend),
    CHECKED("IndexedVertexBlendEnable", must_be_off),
    CONSTANTS("VertexShader"),
    CONSTANTS("PixelShader"),
    UNSUPPORTED("RenderTargetView"), UNSUPPORTED("DepthStencilView"), UNSUPPORTED("GenerateMips"),
    {NULL},
};

const state_row effect_sampler_states[] = {
    SAMPLER("Texture", texture, texture, SETS(TEXTURES)),
    SAMPLER("AddressU", address, desc.address_u, 0),
    SAMPLER("AddressV", address, desc.address_v, 0),
    SAMPLER("AddressW", address, desc.address_w, 0),
    SAMPLER("BorderColor", color, desc.border_color, 0),
    SAMPLER("MaxAnisotropy", bits, desc.max_anisotropy, 0),
    SAMPLER("MinFilter", filter9, min_filter, 0),
    SAMPLER("MagFilter", filter9, mag_filter, 0),
    SAMPLER("MipFilter", filter9, mip_filter, 0),
    SAMPLER("MipMapLodBias", float, desc.lod_bias, 0),
    SAMPLER("MaxMipLevel", float, desc.min_lod, 0),
    SAMPLER("SRGBTexture", flag, srgb, 0),
    SAMPLER("Filter", filter10, desc, 0), /* desc comes first, so the field is the whole */
    SAMPLER("MipLODBias", float, desc.lod_bias, 0),
    SAMPLER("MinLOD", float, desc.min_lod, 0),
    SAMPLER("MaxLOD", float, desc.max_lod, 0),
    SAMPLER("ComparisonFunc", comparison, desc.comparison, 0),
    IGNORED("ElementIndex"), IGNORED("DMapOffset"),
    {NULL},
};

const state_row effect_blend_states[] = {
    VALUE("AlphaToCoverageEnable", flag, BLEND, blend.alpha_to_coverage, 0),
    VALUE("IndependentBlendEnable", flag, BLEND, blend.independent, 0),
    TARGET("BlendEnable", flag, enable, false),
    TARGET("RenderTargetWriteMask", write_mask, write_mask, false),
    TARGET("SrcBlend", blend, src, true),
    TARGET("DestBlend", blend, dest, true),
    TARGET("BlendOp", blend_op, op, true),
    TARGET("SrcBlendAlpha", blend, src_alpha, true),
    TARGET("DestBlendAlpha", blend, dest_alpha, true),
    TARGET("BlendOpAlpha", blend_op, op_alpha, true),
    {NULL},
};

const state_row effect_depth_stencil_states[] = {
    DEPTH("DepthEnable", not_flag, depth_disable, 0),
    DEPTH("DepthWriteMask", depth_write_mask, depth_write_disable, 0),
    DEPTH("DepthFunc", comparison, depth_func, 0),
    DEPTH("StencilEnable", flag, stencil_enable, 0),
    DEPTH("StencilReadMask", stencil_mask, stencil_read_mask, 0),
    DEPTH("StencilWriteMask", stencil_mask, stencil_write_mask, 0),
    DEPTH("FrontFaceStencilFail", stencil_op, front.fail_op, 0),
    DEPTH("FrontFaceStencilDepthFail", stencil_op, front.depth_fail_op, 0),
    DEPTH("FrontFaceStencilPass", stencil_op, front.pass_op, 0),
    DEPTH("FrontFaceStencilFunc", comparison, front.func, 0),
    DEPTH("BackFaceStencilFail", stencil_op, back.fail_op, 0),
    DEPTH("BackFaceStencilDepthFail", stencil_op, back.depth_fail_op, 0),
    DEPTH("BackFaceStencilPass", stencil_op, back.pass_op, 0),
    DEPTH("BackFaceStencilFunc", comparison, back.func, 0),
    {NULL},
};

const state_row effect_rasterizer_states[] = {
    RASTERIZER("FillMode", fill, wireframe, 0),
    RASTERIZER("CullMode", cull, cull, 0),
    RASTERIZER("FrontCounterClockwise", flag, front_counter_clockwise, 0),
    RASTERIZER("DepthBias", bits, depth_bias, 0),
    RASTERIZER("DepthBiasClamp", float, depth_bias_clamp, 0),
    RASTERIZER("SlopeScaledDepthBias", float, slope_scaled_depth_bias, 0),
    RASTERIZER("DepthClipEnable", not_flag, depth_clip_disable, 0),
    RASTERIZER("ScissorEnable", flag, scissor_enable, 0),
    RASTERIZER("MultisampleEnable", flag, multisample_enable, 0),
    IGNORED("AntialiasedLineEnable"),
    {NULL},
};

const state_call effect_state_calls[] = {
    {"SetVertexShader", {"VertexShader"}},
    {"SetGeometryShader", {"GeometryShader"}},
    {"SetPixelShader", {"PixelShader"}},
    {"SetHullShader", {"HullShader"}},
    {"SetDomainShader", {"DomainShader"}},
    {"SetComputeShader", {"ComputeShader"}},
    {"SetRasterizerState", {"RasterizerState"}},
    {"SetDepthStencilState", {"DepthStencilState", "DS_StencilRef"}},
    {"SetBlendState", {"BlendState", "AB_BlendFactor", "AB_SampleMask"}},
    {"OMSetRenderTargets", {"RenderTargetView"}},
    {"GenerateMips", {"GenerateMips"}},
    {NULL},
};
/* clang-format on */
