import { shallowRef } from "vue";
import type { Listing, Review } from "@/bridge/protocol";
import { call } from "@/bridge/python";
import { t } from "@/i18n";
import { attempt } from "@/state/toasts";

/** What the review dialog needs to show a listing's code, and then to install it. */
export function useInstalling() {
  const offer = shallowRef<{ review: Review; action?: string; accept: () => ReturnType<typeof install> }>();
  const install = (listing: Listing) => call("install_plugin", { listing });

  async function consider(listing: Listing): Promise<void> {
    const review = await attempt("review_listing", { listing });
    const action = { available: t.value.extensions.install, outdated: t.value.extensions.update, installed: undefined }[
      listing.state
    ];
    offer.value = review && { review, action, accept: () => install(listing) };
  }

  return { offer, consider };
}
