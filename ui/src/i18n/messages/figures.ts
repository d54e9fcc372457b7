export const figures = {
  notComputed: { en: "not computed", zh: "未经计算" },
  why: {
    en: "The model wrote this number itself: no query or file gave it, so it may be wrong. Ask for it to be worked out with a query.",
    zh: "这个数字是模型自己写的，不是查询或文件给出的，可能有误。可以要求它用查询算一遍。",
  },
  showOrigin: { en: "Show where this came from", zh: "查看这个数字的来源" },
};
