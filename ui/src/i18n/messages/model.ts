export const model = {
  offlineMode: { en: "Basic offline mode", zh: "基础离线模式" },
  getModel: { en: "Start in basic offline mode", zh: "从基础离线模式开始" },
  offlineHint: {
    en: "Runs on this PC with no key, and nothing leaves it. It does simple jobs and asks before every change.",
    zh: "在本机运行，无需密钥，内容不会外传。只能做简单任务，改动前都会询问。",
  },
  download: (name: string, size: string) => ({ en: `Download ${name} · ${size}`, zh: `下载 ${name} · ${size}` }),
  downloadFrom: { en: "Download from", zh: "下载来源" },
  chinaMirror: (host: string) => ({ en: `${host}, for mainland China`, zh: `国内镜像 ${host}` }),
  downloadsForbidden: {
    en: "Your administrator does not allow downloading models. Ask for the model's file.",
    zh: "管理员不允许下载模型。请向管理员索取模型文件。",
  },
  contactingHub: { en: "Contacting the model hub", zh: "正在连接模型站点" },
  useProvider: { en: "Use a provider", zh: "使用服务商" },
};
