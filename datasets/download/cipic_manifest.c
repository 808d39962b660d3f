#include "datasets/download/cipic_manifest.h"

#include "datasets/download/catalogue.h"

#define SUBJECT(number) "standard_hrir_database/subject_" #number "/hrir_final.mat"

/* The anthropometry goes last: a folder counts as a database only once it has that file. */
static const ManifestFile FILES[] = {
    {"read_me.txt", "38e6f9662c9f2c95868b42063949fb63b1028a5bfc01bdddb4bed470738cd55c"},
    {SUBJECT(003), "d058bcac7015220ce5f335b02ad1ca2660e2d218202d42cb9edd28487fd75b48"},
    {SUBJECT(008), "01647a738b1d9238260f500ab5356699a1f7718acbeead9406ca3f795d45bd44"},
    {SUBJECT(009), "c8f036efb90eaae73c2514f2bb5a30423957f5ec5cf6412f5cba8d86246645ea"},
    {SUBJECT(010), "9023194e86adb305d8823336d8b3ca44f72d66f711209e75abd169d55adcfe1f"},
    {SUBJECT(011), "a6dcd938d066746e46bbc289f03c921ae12cb392f9498e034539bba1bb8141ce"},
    {SUBJECT(012), "0c58e4ff4ce7bbf40a89ade122ba120c2f6bc09cf37646bc0f019f3b8999938b"},
    {SUBJECT(015), "a8e90491fec297bc831c7c18363d2e6de7d669961c7b06843ff8d25be45e4ae1"},
    {SUBJECT(017), "7c93868bfa2450b20c8841e3e80eb23ee7f77c2f430da0306e5249c389046939"},
    {SUBJECT(018), "87001e762209aab9b74c3065dcbf2ef1e0f4245a74289547355a10f7e5fea706"},
    {SUBJECT(019), "4869c358d76245e2e306fccbda28a1d6905bb1f4200295f96d3807cf8ac50c63"},
    {SUBJECT(020), "2e3102fcad9e003f7b0b8b5e3f2a19fe5508bec2a1c3a8c1a877f7ade6b65f55"},
    {SUBJECT(021), "e3a20f2d7d8f0dede5f24bb99c569edf41a7d7a43baf9a9cb2c381a5bd1a34eb"},
    {SUBJECT(027), "9ef1f7c4c38d9915b4dc0f678864f59fb569401143b68dd9d78abc701e5d465e"},
    {SUBJECT(028), "89df8e089b2d27500490b04da36dedcd0384706a4bb2e5932f7a20373aa2ace7"},
    {SUBJECT(033), "4f1204e5e8664b4e93275179e74ce27b848160ccebdceef486b73d1095f05d43"},
    {SUBJECT(040), "11e843b78d09abb05f7da746dfcf3e1d2a23d9111c21f6456fb0e43f4aa2111a"},
    {SUBJECT(044), "f9a2fb781de1f6b8553ad1dbc13b41aa9ce1095425cddc783fc4807a83e3e6c4"},
    {SUBJECT(048), "cb8c21ccf18b0cbe29f474debe955591c8b58201d54cd777b7f7e167412b58dd"},
    {SUBJECT(050), "b62a4616102f94e7fa2120b60dfba4d7434788442274c830946013ed6e07efc4"},
    {SUBJECT(051), "04442c7916cbd02e441b679d6da8c59cf85b68575be9b0e3b24d438f92cad256"},
    {SUBJECT(058), "90136b6adfda3bf9e6ad350312942f437d2d4420178fb97caee5581a1ef4ff62"},
    {SUBJECT(059), "b1c72414f547f5c6527e17028b16d0c201d5bb1ac25cc9329ac2ea7dbb0bf812"},
    {SUBJECT(060), "4a0af86c1d65a66c8e054257eb197617ab2bd6319edc9dcdd285cf8541f8813a"},
    {SUBJECT(061), "3d03332a5cc386b27cb5a7c4079508873ecd9868fbe29773a0fbb6375efaa386"},
    {SUBJECT(065), "fc6e5019f927bd42f04a8bbd9ca2d7fa079ade0ffe7c2e2499b18e862b4efd06"},
    {SUBJECT(119), "aa7a0e1d988532c1a26208505c10038ef73a36c6d3917a1814459c77b24b3aef"},
    {SUBJECT(124), "12b2b20f0cbabcb47377a7078946cce9610522948c81b42f96310aef37e176b8"},
    {SUBJECT(126), "af25941cd6811d912806c7d2a07527a866986f3bf85538de9c1ee56df173350c"},
    {SUBJECT(127), "61a1058e7b71f2ba01c42a6e873945febc13e124a96c23563418677309649ed9"},
    {SUBJECT(131), "85d2233e8ac22d917c622c33b05db24948ee7a481182d27bcff37d85a38588dc"},
    {SUBJECT(133), "383f0e84df4f01cef4e76d9bd6f9b4af8b6175bf5f7a239507705f0b433589e8"},
    {SUBJECT(134), "7bfeb5d2900972ebf8e12b2a4a0370dad4fc19c0cf8746d23b8787335038ea94"},
    {SUBJECT(135), "94a1bb704566b4653d6935b187a84eaae47de32323bfa67696cd9f099ee38786"},
    {SUBJECT(137), "9577c2c77c8cfae36ff59083caea7b8be11c16fe8a8c12d0ee9cdfde7f6b0786"},
    {SUBJECT(147), "6f55a06d302d90e25b465ca44d882ac1530ed5575d6e32d90a7c7fbc6bc7535d"},
    {SUBJECT(148), "5fc17bd501eb3f9a459ea7a3299c4ee58d4f28a1d46054602cbcb09cc10a686b"},
    {SUBJECT(152), "1fd30b133af36a419a14a148c2da01b92900a69c2861fe6aa1ca3f07247651d8"},
    {SUBJECT(153), "027599a8db21e00c5133ec2a4ac105157e0524c4e751f844156ca8b0c5070bd6"},
    {SUBJECT(154), "2a3d7d165871c7e64ef0a7bf84dbcda39011acb7939d9748a2458b7252d612c6"},
    {SUBJECT(155), "b61f0d2f0f9676cbbdaef471a4474fae372563480f7a554525c9b92296ddbb8d"},
    {SUBJECT(156), "c6688a8d1391ff309b1a8eb019b4e9f30a3e89404150591eaa8cf8c4c2a9ca3b"},
    {SUBJECT(158), "49977ff9918a9ebf442b1e2f54afbc7c7bad2502864b7415d97d538802e174e3"},
    {SUBJECT(162), "99b56e246d69a90ce9745640ec163ec27bfabbf257895cdac5d86b245dab3ec5"},
    {SUBJECT(163), "3fb3b63493a3fa36d153d411f4a80a2e24cf3f1c80caf60998e259bb2548f3c4"},
    {SUBJECT(165), "a8ad19dd02610505701aad8e8fea8927d5d35f8671ec59bffb2a3b714aa572ce"},
    {"anthropometry/anthro.mat",
     "629d6c817fa3ee98a8e2d7cd85caf149441bcf2fb3dd8d77f958e71004f995b5"},
};

const Download DOWNLOAD_CIPIC = {
    .word = "cipic",
    .name = "CIPIC",
    .mirror = CIPIC_MIRROR,
    .credit = "CIPIC is copyright (c) 2001 The Regents of the University of California; its "
              "read_me.txt has the terms.",
    .manifest = {.files = FILES, .count = G_N_ELEMENTS(FILES), .max_file_bytes = (size_t)5 << 20},
};

const char CIPIC_MIRROR[] = "https://raw.githubusercontent.com/amini-allight/cipic-hrtf-database/"
                            "7664a1a4fa1ab6b3e14502d1c28fa43a653e5a7f";
