/* The names and semantics that real effects use, and the source that each should get. */
#include <stdio.h>

#include <scrim/scene.h>

#include "base/util.h"
#include "test.h"

typedef struct example {
    const char *declaration, *source;
} example;

static void check(const example *examples, size_t count) {
    int mistakes = 0;
    for (const example *next = examples; next < examples + count; next++) {
        scrim_error error;
        scrim_effect *const effect =
            scrim_effect_create(NULL, &(scrim_effect_desc){.source.text = next->declaration}, &error);
        assert_succeeds(effect, error);
        char source[64];
        if (!scrim_scene_automatic_source(scrim_effect_parameter_at(effect, 0), source))
            *source = '\0';
        if (strcmp(source, next->source) != 0) {
            print_error("%s gives '%s' instead of '%s'\n", next->declaration, source, next->source);
            mistakes++;
        }
        scrim_effect_destroy(effect);
    }
    assert_int_equal(mistakes, 0);
}

TEST(matrices) {
    static const example examples[] = {
        {"float4x4 a : WorldViewProjection;", "worldviewprojection"},
        {"float4x4 a : WORLDVIEWINVERSETRANSPOSE;", "worldviewinversetranspose"},
        {"float4x4 a : ViewI;", "viewinverse"},
        {"float4x4 a : ViewProjection <string Object = \"SpotLight0\";>;", "lightviewprojection"},
        {"float4x4 a <string SasBindAddress = \"Sas.Camera.WorldToView\";>;", "view"},
        {"float4x4 a <string SasBindAddress = \"Sas.Skeleton.MeshToJointToWorld[0]\";>;", "world"},
        {"float4x4 gWorld : View;", "view"},
        {"float4x4 g_mWorldViewProjection;", "worldviewprojection"},
        {"float4x4 g_f4x4InvProjection;", "projectioninverse"},
        {"float4x4 g_matView;", "view"},
        {"float4x4 matViewProjection;", "viewprojection"},
        {"float4x4 gWvpXf;", "worldviewprojection"},
        {"float4x4 gWorldITXf;", "worldinversetranspose"},
        {"float3x3 gWorldInvTranspose;", "worldinversetranspose"},
        {"float4x4 u_ModelViewMatrix;", "worldview"},
        {"float4x4 MVP;", "worldviewprojection"},
        {"matrix lightProjectionMatrix;", "lightprojection"},
        {"float4x3 Bones[72];", "identity"},
        {"float4x4 gTexTransform;", "identity"},
        {"float4x4 ColorMatrix;", ""},
        {"float4x4 WorldToShadow;", ""},
    };
    check(examples, COUNT_OF(examples));
}

TEST(numbers) {
    static const example examples[] = {
        {"float3 gEyePosW;", "eye"},
        {"float4 vViewPosition;", "eye"},
        {"float3 a : POSITION <string Object = \"Camera\";>;", "eye"},
        {"float3 a : POSITION <string Object = \"PointLight0\"; string Space = \"Object\";>;", "lightpositionobject"},
        {"float3 a : DIRECTION <string Object = \"Light\";>;", "lightdirection"},
        {"float3 a : SPECULAR <string Object = \"PointLight0\";>;", "lightcolor"},
        {"float3 a : AMBIENT <string Object = \"Geometry\";>;", "materialambient"},
        {"float3 a : AMBIENT = 0.07;", ""},
        {"float3 g_LightDir[3];", "tolight"},
        {"float3 g_ViewSpaceLightDir;", "tolightview"},
        {"float3 DirLight1Direction;", "lightdirection"},
        {"float3 DirLight1DiffuseColor;", "lightcolor"},
        {"int g_nNumLights;", "lightcount"},
        {"float4 g_LightAmbient;", "ambientlight"},
        {"float4 g_MaterialAmbientColor;", "materialambient"},
        {"float4 g_matDiffuse;", "diffuse"},
        {"float4 vMeshColor;", "diffuse"},
        {"float SpecularPower;", "power"},
        {"float g_fTime = 3;", "time"},
        {"float fTime0_X;", "time"},
        {"float g_fElapsedTime;", "elapsedtime"},
        {"float3 iResolution;", "viewport"},
        {"float screenHeight;", "viewportheight"},
        {"bool a : FXCOMPOSER_RESETPULSE;", "resetpulse"},
        {"float gFar = 10;", ""},
        {"float4 Color;", ""},
        {"float lifetime;", ""},
        {"float3 Position;", ""},
        {"float TimeScale;", ""},
    };
    check(examples, COUNT_OF(examples));
}

TEST(textures) {
    static const example examples[] = {
        {"Texture2D g_txDiffuse;", "texture"},
        {"Texture2D shaderTexture;", "texture"},
        {"texture a : MATERIALTEXTURE;", "texture"},
        {"Texture2D t0;", "texture"},
        {"Texture2D gNormalMap;", "normalmap"},
        {"TextureCube g_txEnvMap;", "environment"},
        {"texture g_txSrcColor;", "scene"},
        {"texture Texture1;", ""},
        {"Texture2D gShadowMap;", ""},
        {"Texture3D Tex;", ""},
    };
    check(examples, COUNT_OF(examples));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(matrices), cmocka_unit_test(numbers),
                                       cmocka_unit_test(textures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
