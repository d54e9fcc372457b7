export const plan = {
  action: { en: "Action", zh: "操作" },
  before: { en: "Before", zh: "之前" },
  after: { en: "After", zh: "之后" },
  findInPlan: { en: "Find a file in the plan", zh: "在计划中查找文件" },
  planned: {
    move: { en: "Move", zh: "移动" },
    copy: { en: "Copy", zh: "复制" },
    delete: { en: "Delete", zh: "删除" },
    zip: { en: "Zip", zh: "压缩" },
    unzip: { en: "Unzip", zh: "解压" },
  },
};
