// Simplified Chinese for each of sigrep's message codes. test/translation.test.ts names any that is missing.

import type { Language } from "../sentence.ts";
import { call } from "./call.ts";
import { errors } from "./errors.ts";
import { git } from "./git.ts";
import { remote } from "./remote.ts";
import { search } from "./search.ts";
import { structure } from "./structure.ts";

export const zhCN: Language = {
  wordings: { ...call, ...errors, ...git, ...remote, ...search, ...structure },
  separators: { joined: "", commas: "，", semicolons: "；", or: "，或", spaces: " " },
  terms: {
    // The kinds of symbol.
    function: "函数",
    method: "方法",
    class: "类",
    struct: "结构体",
    interface: "接口",
    enum: "枚举",
    member: "成员",
    field: "字段",
    property: "属性",
    type: "类型",
    impl: "实现块",
    module: "模块",
    macro: "宏",
    constant: "常量",
    variable: "变量",
    test: "测试",
    heading: "标题",
    key: "键",
    document: "文档",
    // Why a file was not searched.
    tooLarge: "过大",
    unreadable: "无法读取",
    tooDeep: "层级过深",
    tooSlow: "耗时过长",
    notParsed: "未解析",
    absent: "未检出",
  },
};
